package dashboard

import (
	"slices"
	"time"
)

// Report is a person's word that a request is abusive.
type Report struct {
	Request              Ref
	Key, Reason, Comment string
	// Title is the request's when it was reported, while that is kept.
	Title         string
	At, KeptUntil time.Time
	Unread        bool
	// SawEarlier says that its copy is of a later version than its sender read.
	SawEarlier bool
}

// ReportedPage shows the reports about one request, which may have been deleted.
type ReportedPage struct {
	Frame
	Pager
	Times    Times
	Request  Ref
	Versions []ReportedVersion
}

// ReportedVersion is reports that are about the same words. Copy is nil once those are no longer kept.
type ReportedVersion struct {
	Reports []Report
	Copy    *ReportedCopy
}

// keptUntil is when its copy goes, unless its request stays longer.
func (v ReportedVersion) keptUntil() time.Time {
	return slices.MaxFunc(v.Reports, func(a, b Report) int { return a.KeptUntil.Compare(b.KeptUntil) }).KeptUntil
}

func (v ReportedVersion) anySawEarlier() bool {
	return slices.ContainsFunc(v.Reports, func(r Report) bool { return r.SawEarlier })
}

// ReportedCopy is what a request said to those who reported it.
type ReportedCopy struct {
	Title, Requester string
	Wording          Wording
	Attachments      []string
}

// ReportsPage lists reports.
type ReportsPage struct {
	Frame
	Pager
	Reports []Report
}
