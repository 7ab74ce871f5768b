package render

import (
	"cmp"
	"time"

	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/render/locale"
)

// The inputs of an approval's code step.
const (
	InputConfirmation = "confirmation"
	InputCode         = "code"
	InputStep         = "step"
)

// What a person can do at the code step, other than confirm.
const (
	StepResend   = "resend"
	StepWithdraw = "withdraw"
)

// Approval is what a page shows of an approval.
type Approval struct {
	Key            string
	Reason         string // Markdown
	Details        *jsontree.Value
	Needed, Asked  int
	AuditRetention time.Duration
	History        *History // nil unless it is a revision
	Standing       Standing
	// OfGate says that the Details are a tool call. With EditsArguments, the form holds that call's arguments.
	OfGate, EditsArguments bool
}

// HeldDecision is a decision that was sent with a link, and has not been confirmed.
type HeldDecision struct {
	Choice, Comment, DelegateTo string
	Edits                       []form.Edit
	Answer                      *form.Sheet
}

// CodePage asks for the code that confirms a decision.
type CodePage struct {
	Frame
	Path, ConfirmationID string
	Nonce, Zone          string
	Title, Email         string
	Description          string // Markdown
	Approval             *Approval
	Attachments          []Attachment
	// The notice with the code has been Sent, has Failed, or is still on its way.
	Sent, Failed bool
	// AtLimit is true where no further code can be sent for now.
	AtLimit       bool
	Held          HeldDecision
	Notice, Error string
	SkipCodesURL  string
}

func (p CodePage) headline() string {
	if p.Failed {
		return p.T("code.failed")
	}
	return p.T("code.title")
}

func (p CodePage) lead() string {
	message := "code.queued"
	switch {
	case p.Sent:
		message = "code.sent"
	case p.Failed && p.AtLimit:
		message = "code.failed.contact"
	case p.Failed:
		message = "code.failed.text"
	}
	return p.Channels.Word(p.Locale, message, "Email", p.Email)
}

// DecisionNode is an approval's choice. Nothing is chosen at first, so that a mail scanner decides nothing.
func DecisionNode(l *locale.Locale, channels Channels, chosen string, needsCode bool) *form.Node {
	n := &form.Node{
		Kind: form.One, Widget: form.Radio, ID: InputDecision, Name: InputDecision, Label: l.T("approval.decision"), Missing: l.T("approval.choose"),
	}
	n.OwnAttributes().Autocomplete = "off" // or a browser would tick it again on reloading a page that has changed
	for _, choice := range []string{ChoiceApprove, ChoiceChanges, ChoiceDecline} {
		n.Options = append(n.Options, form.Option{Value: choice, Label: l.T("approval." + choice), Chosen: choice == chosen})
	}
	if needsCode {
		n.Note = channels.Word(l, "approval.codeFollows")
	}
	return n
}

// dropped words an edit that the form no longer takes.
func (p FormPage) dropped(e form.Edit) string {
	message, empty := "approval.dropped.value", p.T("approval.empty")
	if p.EditsOfLink {
		message = "approval.dropped.sent"
	}
	return p.T(message, "Typed", Isolate(cmp.Or(visible(e.To), empty)), "Value", Isolate(cmp.Or(visible(e.From), empty)))
}

// fromTo words a change of value.
func fromTo(l *locale.Locale, from, to string) string {
	empty := l.T("approval.empty")
	return Isolate(cmp.Or(from, empty)) + " → " + Isolate(cmp.Or(to, empty))
}

// inDays words a time for which something is kept, rounded up.
func inDays(l *locale.Locale, d time.Duration) string {
	return l.T("privacy.days", "Count", int((d-1)/(24*time.Hour))+1)
}
