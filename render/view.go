// Package render draws Sayso's pages and mails from plain view structs.
package render

import (
	"strings"
	"time"

	"sayso/render/form"
	"sayso/render/locale"
)

//go:generate go tool templ generate

// The inputs that a page posts besides its fields.
const (
	InputRevision  = "revision"
	InputNonce     = "nonce"
	InputZone      = "zone"
	InputDrawnZone = "drawn-zone"
	InputDecision  = "decision"
	InputComment   = "comment"
	InputCheck     = "check" // from the script: a field whose error is to be shown
)

// The actions that are the page's rather than a field's.
const (
	ActionRedraw = "redraw"
	ActionStart  = "start" // from the script: as if nothing had been typed
)

// Frame is what every page has around it.
type Frame struct {
	*locale.Locale
	Assets       *Assets
	Organization string
	Contact      string
	Channels     Channels
	Accent       string // #rrggbb, or ""
	PrivacyURL   string // "" on the notice itself
	ReportURL    string // "" where there is no request to report
	// InboxURL is empty where an inbox is of no use to the reader. SignedInAs is the address that their browser is signed in with, or "".
	InboxURL, SignedInAs string
	// DraftKey names the link's draft on the device. A page without a form clears it.
	DraftKey string
}

// Moment is a time on a page. If the person's zone is not known, the script rewrites it in theirs.
type Moment struct {
	time.Time
	ZoneKnown bool
}

// Heading is what a request says of itself.
type Heading struct {
	Title, Requester string
	Description      string // Markdown
	Recipient        string
	Deadline         Moment
	Preview          bool
	Approval         *Approval // nil on a form
	Attachments      []Attachment
}

// FormPage asks for an answer.
type FormPage struct {
	Frame
	Heading
	Path string // of the link
	Open bool   // to anyone
	// ProbePath is where a device asks whether the link has ended.
	ProbePath string
	Sheet     *form.Sheet
	Revision  int
	Nonce     string
	Zone      string // "" where it is not known
	// Fresh is true where nothing was posted, so that a draft may take its place.
	Fresh bool
	// Corrects says that the fields began from the person's earlier answer, but for the agent's Suggestions.
	Corrects    bool
	Suggestions []form.Edit
	Notice      string
	// Updates are what has changed in an approval since the person's page was drawn, and DroppedEdits what they had typed that it no longer takes.
	Updates      Changes
	DroppedEdits []form.Edit
	// EditsOfLink is true where the dropped edits came from no page, so that anyone with the link may have sent them.
	EditsOfLink bool
	// Held is shown to someone who is signed in, and decides anew.
	Held *HeldDecision
	// DraftEntries are what a saved draft has put into their form.
	DraftEntries []form.Aside
	Faults       []form.Fault
	// Asides are what was entered, and has no field any more.
	Asides []form.Aside
	// Extras follow the fields: an approval's decision and comment, and the box for what is no secret.
	Extras []*form.Node
	// Challenge is the bot check, as JSON. It is empty where there is none.
	Challenge string
	DeleteAt  time.Time
	// Saved is nil except at the link of a saved draft. SavedVersion is the id of the version that the page began from.
	Saved        *SavedBox
	SavedVersion string
	// NewestVersion is the value of InputNewest. NewerDraftURL is set where the notice tells of that version.
	NewestVersion, NewerDraftURL string
	// SkipCodesURL is set where signing in would spare them a code, and SignInURL where the notice says that they must.
	SkipCodesURL, SignInURL string
	// Decline is nil where the person cannot.
	Decline *Decline
	// Delegate is nil except for an approver who may pass their seat on.
	Delegate *Delegate
}

// Decline is the form for saying no.
type Decline struct {
	Comment, Error string
	NotSecret      *form.Node // nil unless the comment looked like one
}

// EndPage says that there is nothing, or nothing more, to do.
type EndPage struct {
	Frame
	Tone          Tone
	Headline      string
	Text          string
	Title         string // of the request, if it is known
	Requester     string
	At            Moment // when it was sent or ended; may be zero
	AtLabel       string
	Outcome       string // of an approval
	Edits         []form.Edit
	Answer        *form.Sheet
	Comment       string
	Link, LinkFor string // somewhere to go on to, and its words
	// Next is nil unless they are signed in.
	Next *NextInInbox

	// Path is that of the link that has ended, where the script can post what the device still has. It may be empty.
	Path string
	// OwnReceipt is true where nothing but the sender's nonce leads to this page.
	OwnReceipt bool
	// Notice says that something was not recorded, and Unrecorded what.
	Notice     string
	Unrecorded []form.Aside
	// Separate has the inputs that make a new page of what was not recorded. It is nil where the link takes no more.
	Separate []form.Hidden
}

// Tone is an EndPage's symbol.
type Tone string

// The tones.
const (
	Done    Tone = "done"
	Over    Tone = "over"
	Trouble Tone = "trouble"
)

// contactURL returns where a contact leads, if it is an address or a URL.
func contactURL(contact string) string {
	switch {
	case strings.ContainsAny(contact, " <"):
	case strings.HasPrefix(contact, "https://"), strings.HasPrefix(contact, "http://"):
		return contact
	case strings.Contains(contact, "@"):
		return "mailto:" + strings.TrimPrefix(contact, "mailto:")
	}
	return ""
}

func (h Heading) shownTitle() string {
	if h.Approval == nil {
		return h.Title
	}
	return reveal(h.Title)
}
