package render

import (
	"cmp"
	"time"

	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/render/locale"
)

// The inputs of an approval's code step, the bot check and a report.
const (
	InputConfirmation = "confirmation"
	InputCode         = "code"
	InputStep         = "step"
	InputNotSecret    = "not-secret"
	InputSecretSeen   = "secret-seen" // keeps that box on the page while it is unticked
	InputSolution     = "solution"
	InputHoneypot     = "subject"
	InputReason       = "reason"
)

// What a person can do at the code step, other than confirm.
const (
	StepResend   = "resend"
	StepWithdraw = "withdraw"
)

// Approval is what a page shows of one.
type Approval struct {
	Key           string
	Reason        string // Markdown
	Details       *jsontree.Value
	Needed, Asked int
}

// CodePage asks for the code that confirms a decision.
type CodePage struct {
	Frame
	Path, ConfirmationID string
	Title, Email         string
	Decision, Comment    string
	Changes              []Fact
	Answer               *form.Sheet
	Notice, Error        string
}

// ReportPage lets a person report a request.
type ReportPage struct {
	Frame
	Path    string
	Reasons []string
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
	Retention, MaxRetention time.Duration
}

func (p PrivacyPage) parts() []Fact {
	part := func(id string, args ...any) Fact {
		return Fact{p.T("privacy." + id), p.T("privacy."+id+".text", args...)}
	}
	days := func(d time.Duration) string { return p.T("privacy.days", "Count", int((d-1)/(24*time.Hour))+1) }
	holder := Isolate(cmp.Or(p.Organization, p.T("privacy.operator")))
	return []Fact{
		part("who", "Holder", holder), part("what"), part("long", "Default", days(p.Retention), "Max", days(p.MaxRetention)),
		part("device"), part("rights", "Contact", Isolate(cmp.Or(p.Contact, holder))),
	}
}

// DecisionNode is an approval's choice. Nothing is chosen at first, so that a mail scanner decides nothing.
func DecisionNode(l *locale.Locale, chosen string, needsCode bool) *form.Node {
	n := &form.Node{
		Kind: form.One, Widget: form.YesNo, ID: InputDecision, Name: InputDecision, Label: l.T("approval.decision"), Missing: l.T("approval.choose"),
	}
	for _, decision := range []string{"approved", "declined"} {
		n.Options = append(n.Options, form.Option{Value: decision, Label: l.T("approval." + decision), Chosen: decision == chosen})
	}
	if needsCode {
		n.Note = l.T("approval.codeFollows")
	}
	return n
}

// CommentNode is a box for a person's own words.
func CommentNode(label, text string) *form.Node {
	return &form.Node{Kind: form.Input, Widget: form.Textarea, ID: InputComment, Name: InputComment, Label: label, Optional: true, Text: text}
}

// NotSecretNode is the box with which a person says that what they typed is no secret.
func NotSecretNode(l *locale.Locale, ticked bool) *form.Node {
	return &form.Node{
		Kind: form.One, Widget: form.Checkbox, ID: InputNotSecret, Name: InputNotSecret, Label: l.T("secret.confirm"),
		Options: []form.Option{{Value: "1", Chosen: ticked}}, Hidden: []form.Hidden{{Name: InputSecretSeen, Value: "1"}},
	}
}
