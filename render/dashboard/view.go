// Package dashboard draws the admins' pages from plain view structs. They are in English, like the commands.
package dashboard

import (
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
	Now          time.Time
	Done         Done
}

// pages returns the frame for the parts that the dashboard shares with people's pages.
func (f Frame) pages() render.Frame { return render.Frame{Locale: f.English, Assets: f.Assets} }

// Done names an action whose outcome the page begins with.
type Done string

// The actions. They travel in a redirect's query, so they are names and not words.
const (
	DoneExtend   Done = "extend"
	DoneReassign Done = "reassign"
	DoneClose    Done = "close"
	DoneTooLate  Done = "too-late"
	DoneDelete   Done = "delete"
	DoneRetry    Done = "retry"
	DoneRetryAll Done = "retry-all" // its page words it, with the counts
	DoneSave     Done = "save"
	DoneRevoke   Done = "revoke"
	DoneRead     Done = "read"
	DoneEnd      Done = "end"
	DoneSignOut  Done = "sign-out"
)

func (d Done) words() string {
	return map[Done]string{
		DoneExtend: "The request is extended.", DoneClose: "The request is closed.", DoneDelete: "The request is deleted.",
		DoneTooLate: "The request had already ended.", DoneReassign: "The seat is reassigned.",
		DoneRetry: "The delivery is queued again.", DoneSave: "The key is saved.", DoneRevoke: "The key is revoked, and its open requests are closed.",
		DoneRead: "The reports are marked as read.", DoneEnd: "That browser is signed out.", DoneSignOut: "You are signed out.",
	}[d]
}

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

// SignInPage offers the ways to get a link.
type SignInPage struct {
	Frame
	CanMail      bool
	Next         string // the page to go on to, below Root
	Email, Error string
	Spent        bool // they came by a link that no longer works
}

// SignInsPage lists the browsers that are signed in.
type SignInsPage struct {
	Frame
	SignIns []SignIn
}

// SignIn is one browser's.
type SignIn struct {
	ID, Who      string
	Since, Until time.Time
	Own          bool
}
