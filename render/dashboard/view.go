// Package dashboard draws the admins' pages from plain view structs. They are in English, like the commands.
package dashboard

import (
	"slices"
	"time"

	"sayso/render"
	"sayso/render/locale"
)

// Frame is what every page has around it.
type Frame struct {
	Assets       *render.Assets
	English      *locale.Locale // for what is drawn as on people's pages
	Root         string         // the path of the dashboard
	Organization string
	Who          string // "" before signing in
	// Roles words those of someone who is no admin, such as "an auditor".
	Roles string
	// Sections are the parts of the dashboard that they may open. Each Value is a path below Root.
	Sections []Option
	Now      time.Time
	Done     Done
}

// opens reports whether the section at a path is one of theirs.
func (f Frame) opens(path string) bool {
	return slices.ContainsFunc(f.Sections, func(section Option) bool { return section.Value == path })
}

// byAdmin reports whether they can take advice about commands, settings and keys.
func (f Frame) byAdmin() bool { return f.Roles == "" }

// limits tells a member why a list may have less than they expect.
func (f Frame) limits() string {
	if f.byAdmin() {
		return ""
	}
	return "You are " + f.Roles + ". Other keys’ requests are not shown or counted."
}

// pages returns the frame for the parts that the dashboard shares with people's pages.
func (f Frame) pages() render.Frame { return render.Frame{Locale: f.English, Assets: f.Assets} }

// Pager leads through a list that has cursors. Each link is empty where there is no such page.
type Pager struct{ Newest, Older string }

// Option is one of a select's.
type Option struct{ Value, Label string }

// Ref names a request. Title is empty once that has been deleted.
type Ref struct{ ID, Title string }

// Count is how many there are of something: N, or with More at least that many.
type Count struct {
	N    int
	More bool
}

// OverviewPage shows what needs attention.
type OverviewPage struct {
	Frame
	Open, Expiring, Failing, Reported Count

	Soon, Latest []Request
	Deliveries   []Delivery
	Outages      []Outage
	Reports      []Report
	Quotas       []Quota
}

// Quota is one that is nearly full: a request's or, if that has no ID, its key's.
type Quota struct {
	KeyID, Key  string
	Request     Ref
	Used, Limit int64
	Files       int // in the place of Used, where Limit is a number of files
}

// Outage is a kind of delivery of which some are being retried.
type Outage struct {
	Kind        string
	Retrying    int
	LatestError string
}

// Delivery is a webhook or a notice.
type Delivery struct {
	ID                    string
	Request               Ref
	Kind, Type, To, State string
	Detail                string
	CreatedAt, NextAt     time.Time
	Attempts              []Attempt
	Retryable             bool
}

// Attempt is one try at a delivery. Error is empty if it succeeded.
type Attempt struct {
	At     time.Time
	Status int
	Error  string
}

// DeliveriesPage lists deliveries, of all requests or of one.
type DeliveriesPage struct {
	Frame
	Pager
	Request     Ref
	Kind, State string
	Deliveries  []Delivery
	Kinds       []string // that the filter offers
	// Troubled says that there is something for Retry all to do. Retried is what it has just done.
	Troubled bool
	Retried  *Retried
}

// Retried counts the deliveries that Retry all queued, and those that it passed over.
type Retried struct{ Queued, PassedOver int }

// AgentsPage shows how agents have used the tools.
type AgentsPage struct {
	Frame
	Period   string
	Clients  []Client
	Feedback []Feedback
}

// Client is one kind of agent.
type Client struct {
	Name            string
	Calls, Finished int
	CallsPerRequest float64
	Tools           []Tool
}

// Tool is one client's use of it. Errors are worded, such as "not_found: 2".
type Tool struct {
	Name                       string
	Calls, MeanBytes, MaxBytes int
	Errors                     []string
}

// Feedback is what an agent sent.
type Feedback struct {
	At                         time.Time
	Key, Client, Tool, Message string
}

// AuditPage lists what admins did.
type AuditPage struct {
	Frame
	Pager
	Entries []AuditEntry
}

// AuditEntry is one action. Title is set where its target is a request that still exists.
type AuditEntry struct {
	At                           time.Time
	Actor, Action, Target, Title string
	Particulars                  []string
}
