package delivery

import (
	"context"
	"time"
)

// Channel carries notices to people, whom it finds by their email address.
type Channel interface {
	// Send makes one attempt. Where the message can be changed later, the Outcome has a Handle.
	Send(context.Context, Notice) Outcome
	// Check tries the connection and the credentials, as far as that can be done without sending.
	Check(context.Context) error
	Limits() Limits
	// Close drops the connections that are kept for reuse.
	Close()
}

// NoticeType says why a person is written to.
type NoticeType string

// The types of notice.
const (
	NoticeInvitation NoticeType = "invitation"
	NoticeReminder   NoticeType = "reminder"
	NoticeCode       NoticeType = "code"
	NoticeEnded      NoticeType = "ended"  // takes the place of a message whose link is of no more use
	NoticeDraft      NoticeType = "draft"  // has the link to a saved draft
	NoticeStatus     NoticeType = "status" // tells a key's owner how a request stands
	NoticeReport     NoticeType = "report" // tells an admin of an abuse report
	NoticeTest       NoticeType = "test"
)

// Notice is one message to one person, in their language. Its words are plain text that an agent may have
// written, so a channel must keep each from being read as markup, a mention or a link. Any but Lead may be empty.
type Notice struct {
	// ID stays the same across attempts. Time is that of this attempt.
	ID   string
	Time time.Time
	Type NoticeType
	// Urgent says that someone's work waits for it: it is about an approval, or has a code.
	Urgent bool

	// Name and Address are the person's. An ended notice has neither once they have been removed or erased.
	Name, Address string
	Lang          string

	// Subject is one line that can stand for the whole.
	Subject               string
	Greeting, Lead, Title string
	Facts                 []Fact
	Code                  string
	Link                  Link
	Fine                  string
	OptOut                Link

	// Replaces is the Handle of the message that an ended notice takes the place of.
	Replaces string
	// Thread is the same for a link's invitation and its reminders. BeginsThread is set on the first of them.
	Thread       string
	BeginsThread bool
	// Accent is the request's colour, as #rrggbb.
	Accent string

	About About
}

// Fact is a labelled value.
type Fact struct{ Label, Value string }

// Link leads to a page of Sayso's own. Its Label is no agent's text.
type Link struct{ Label, URL string }

// About is what a program needs to know of a notice's request.
type About struct {
	RequestID, RecipientID string
	Mode                   string // form or approval
	Requester              string
	ExpiresAt              time.Time
	// Ending says why an ended notice's link is of no more use.
	Ending string
}

// Limits are how much a service takes. A zero is no limit.
type Limits struct {
	// Connections is how many attempts may be under way at once.
	Connections int
	// PerMinute is how many may begin within any minute.
	PerMinute int
}
