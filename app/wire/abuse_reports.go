package wire

import "time"

// ReportOther is the reason of a report that has none of the others.
const ReportOther = "other"

// ReportReasons returns why a request can be reported.
func ReportReasons() []string { return []string{"phishing", "spam", ReportOther} }

// Report is a person's word that a request is abusive.
type Report struct {
	RequestID string    `json:"requestId"`
	Key       string    `json:"key"`
	At        time.Time `json:"at"`
	Reason    string    `json:"reason"`
	Comment   string    `json:"comment,omitzero"`
	// Title is the request's when it was reported.
	Title string `json:"title,omitzero"`
	// SawEarlier says that the request had changed since the reporter read it, and the copy is of the later version.
	SawEarlier bool `json:"sawEarlier,omitzero"`
	// The comment and a copy of the request stay until KeptUntil, or with the request if that stays longer. It is left out once they have gone.
	KeptUntil time.Time `json:"keptUntil,omitzero"`
}

// Reports is a page of reports, the newest first.
type Reports struct {
	Reports []Report `json:"reports"`
	Cursor  string   `json:"cursor,omitzero"`
	More    bool     `json:"more"`
}
