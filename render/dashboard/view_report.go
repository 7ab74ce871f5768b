package dashboard

import "time"

// Report is a person's word that a request is abusive.
type Report struct {
	Request              Ref
	Key, Reason, Comment string
	At                   time.Time
	Unread               bool
}

// ReportsPage lists reports.
type ReportsPage struct {
	Frame
	Pager
	Reports []Report
}
