package render

import (
	"cmp"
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

// PrivacyPage says what becomes of a person's data.
type PrivacyPage struct {
	Frame
	FormURL                                 string // "" where the person came from none
	OffersSignIn                            bool
	Retention, MaxRetention, AuditRetention time.Duration
}

func (p PrivacyPage) parts() []Fact {
	part := func(id string, args ...any) Fact {
		return Fact{p.T("privacy." + id), p.T("privacy."+id+".text", args...)}
	}
	holder := Isolate(cmp.Or(p.Organization, p.T("privacy.operator")))
	parts := []Fact{part("who", "Holder", holder), part("what")}
	if p.Channels.hasOthers() {
		carried := part("channels", "Where", p.Channels.where(p.Locale))
		if !p.Channels.mailsCodes() {
			carried.Value += " " + p.T("privacy.channels.codes")
		}
		parts = append(parts, carried)
	}
	parts = append(parts,
		part("long", "Default", inDays(p.Locale, p.Retention), "Max", inDays(p.Locale, p.MaxRetention)),
		part("audit", "Days", inDays(p.Locale, p.AuditRetention)), part("device"), part("saved"),
	)
	if p.OffersSignIn {
		parts = append(parts, part("signIn"))
	}
	return append(parts, part("rights", "Contact", Isolate(cmp.Or(p.Contact, holder))))
}
