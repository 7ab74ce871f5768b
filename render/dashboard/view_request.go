package dashboard

import (
	"time"

	"sayso/render/form"
	"sayso/render/jsontree"
)

// Request is a request as a list shows it. State is its status, or the verdict that it came to.
type Request struct {
	Ref
	Key, State                string
	Approval, OpenLink, Ended bool
	Asked, Answered, Declined int
	CreatedAt, ExpiresAt      time.Time
}

func (r Request) responses() int { return r.Answered + r.Declined }

func (r Request) share() string {
	share := number(r.responses()) + " of " + number(r.Asked)
	if r.OpenLink {
		return share + " places"
	}
	return share
}

// RequestsPage is a search and what it found.
type RequestsPage struct {
	Frame
	Pager
	Text, Status, Mode, Key string
	Keys                    []Option
	Requests                []Request
	// StoppedAt is set where requests older than that have not been looked at.
	StoppedAt time.Time
}

func (p RequestsPage) filtered() bool { return p.Text+p.Status+p.Mode+p.Key != "" }

// RequestPage shows one request.
type RequestPage struct {
	Frame
	Request
	KeyID, Requester   string
	Revises, RevisedBy string // ids
	Times              Times
	Revision           int
	Wording            Wording
	Metadata           *jsontree.Value
	Reports            []Report // the newest few
	// Refusal says why the form that was just sent did nothing, and Entered is what it held.
	Refusal     string
	Entered     Entered
	Attachments []Attachment
	// An approval Needs so many people in each stage. If it is Sealed, links go only by mail.
	Needs               []int
	Stage               int // 0 unless it has stages or stand-ins
	Verify, SSO, Sealed bool
	Unverified          bool
	URL                 string // of an open link
	EndedAt, DeleteAt   time.Time
	Webhook             string // the worst state among them
	CanDeliver          bool
	Reminded            *Reminded // just now
	Silent              []Silent
	SilentCursor        string   // for the page of Silent after this one
	SilentFrom          string   // the cursor that led to this one, unless it is the first
	Upcoming            []Silent // approvers whose turn has not come
	Answers             Answers
	Charts              []Chart
	ChartsApart         bool // there is too much to draw them here
	Timeline            []Step
	Call                *HeldCall // nil unless a gate asks
}

// Entered is what someone put into the form to extend a request, or into one to reassign a seat.
type Entered struct{ By, Recipient, To string }

// Reminded is what came of a reminder. Already counts those who have had one since the form was drawn.
type Reminded struct {
	Sent, Queued, Already int
	Skipped               []Skipped
}

// Skipped is a person who got no reminder.
type Skipped struct {
	Person
	Reason string
}

// Person is a recipient. Both are empty for someone unnamed.
type Person struct{ Name, Email string }

// Silent is a recipient who has not responded.
type Silent struct {
	Person
	ID, URL string
	// Reach is the status of the furthest of their Channels.
	Reach                   string
	Channels                []Channel
	TooLate                 bool
	OptedOut, Barred        bool
	CodeFailed              bool // the notice with their code
	RemindedAt, LockedUntil time.Time

	// Of an approver:
	Stage                    int
	StandInAfter, OnBehalfOf string
	AskAt                    time.Time
}

func (s Silent) reachable() bool {
	return s.Email != "" && !s.OptedOut && !s.Barred && s.Reach != "failed" && s.Reach != "later"
}

// Channel is what one has done with a person's link.
type Channel struct{ Name, Status string }

// Step is something that happened to a request. Count is how many mails or responses it stands for.
type Step struct {
	At        time.Time
	What, Who string
	Whom      string
	Count     int
}

// Answers is a page of a request's responses.
type Answers struct {
	Labels      []string
	LeftOut     int // fields that the table has no room for
	Responses   []Response
	Page, Pages int
	Zoned       bool   // it may have times
	Withheld    string // why none are shown
}

// Response is one person's. Its Cells go with a list of labels.
type Response struct {
	Person
	Number             int
	At                 time.Time
	Decision, Verified string
	Stage              int
	StandIn            bool
	OnBehalfOf         string
	Cells              []string
	Comment            string
	Files              []File
}

// File is an upload.
type File struct {
	ID, Name string
	Size     int64
}

// Attachment is a file that came with a request.
type Attachment struct {
	File
	SHA256 string
}

// ResponsePage shows one response whole.
type ResponsePage struct {
	Frame
	Request  Request
	Times    Times
	Response Response
	Page     int         // of the table of answers, on which it stands
	Sheet    *form.Sheet // nil if it has no data
	Edits    []form.Edit
}

// ChartsPage shows a request's charts alone.
type ChartsPage struct {
	Frame
	Times   Times
	Request Request
	Charts  []Chart
}

// Chart sums up the answers to one field: with Bars for a choice, with a Range for a number, or with both.
type Chart struct {
	Label    string
	Answered int
	Zoned    bool // its bars are times
	Bars     []Bar
	Range    *Range
}

// Bar is an option. In a ranking it has a MeanRank, and Count is how often it came first.
type Bar struct {
	Label    string
	Count    int
	MeanRank float64
}

// Range holds JSON numbers, which may have a Currency.
type Range struct{ Min, Mean, Max, Currency string }
