package render

import (
	"time"

	"sayso/render/form"
)

// The inputs of a report, besides its comment.
const (
	InputReason  = "reason"
	InputDrawnAt = "drawn-at"
)

// ReportPage lets a person report a request.
type ReportPage struct {
	Frame
	Path, FormURL string
	Reasons       []string
	DrawnAt       time.Time
}

func (p ReportPage) reasons() *form.Node {
	n := &form.Node{Kind: form.One, Widget: form.Radio, ID: InputReason, Name: InputReason, Label: p.T("report.reason")}
	for _, reason := range p.Reasons {
		n.Options = append(n.Options, form.Option{Value: reason, Label: p.T("report." + reason)})
	}
	return n
}
