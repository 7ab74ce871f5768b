package ask

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"sayso/app/approval"
	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/render/locale"
	"sayso/store"
)

// MaxComment is the limit on what a person says with their decision, in characters.
const MaxComment = 10_000

// The pointers of the faults in a submission that are not in its answer.
const (
	CommentPointer  = "/comment"
	DecisionPointer = "/decision"
	changesPointer  = "/changesRequested"
)

// Submission is what a person sends.
type Submission struct {
	Decision wire.Decision
	Comment  string
	// On an approval: ChangesRequested goes with a refusal, and DelegateTo, an address as it was typed, with the decision delegated.
	ChangesRequested bool
	DelegateTo       string
	// The answer is in Page if a page was posted, and otherwise in Data.
	Page *Page
	Data wire.JSON
	// Locale is the language of the faults, and Zone that of the times that they typed, or nil if it is not known.
	Locale *locale.Locale
	Zone   *time.Location
	// Revision is the one that they saw, or nil if they did not say.
	Revision *int
	// Nonce is from NewNonce: the same each time that one page is sent. It may be empty.
	Nonce string
	// IdempotencyKey does for a program what Nonce does for a page.
	IdempotencyKey string
	// NotSecret is the person's word that what looks like a secret is none.
	NotSecret bool
	// Proof is that of the bot check. Unsolved, if set, is asked in its place where there is none or it has been used.
	Proof    []byte
	Unsolved func() error
	// With a ConfirmationID, the decision is the one that waits for this Code.
	ConfirmationID, Code string
}

// Page is a form as a browser posted it.
type Page struct {
	Post url.Values
	// DrawnZone is that of a form.Env.
	DrawnZone *time.Location
}

// TidyComment returns a comment as it is stored.
func TidyComment(comment string) string {
	return strings.TrimSpace(strings.ReplaceAll(comment, "\r\n", "\n"))
}

// entry is a response on its way into the store.
type entry struct {
	store.Response
	files []answerFile
	// sheet is a page as it was read, if its answer was.
	sheet *form.Sheet

	// Of an approval: what was decided on, and what to bring back should the decision not be confirmed.
	action  approval.Digest
	post    string
	uploads []string
	// delegate is who the seat is to go to, in place of a response.
	delegate lifecycle.NewHolder
}

// errUnfinished is for a page whose sheet shows what is wrong.
var errUnfinished = fault.New(fault.InvalidAnswer, "The form has faults, or questions that were not shown before.")

// newEntry checks all about a submission that needs no transaction.
func (s *Service) newEntry(ctx context.Context, l *Link, sub Submission) (*entry, error) {
	e := &entry{Response: store.Response{
		ID: keyring.NewID("rsp"), SubmittedAt: l.Now, Decision: string(sub.Decision), Verified: string(wire.VerifyLink), Ticket: l.ticket,
		Comment: TidyComment(sub.Comment), ChangesRequested: sub.ChangesRequested,
	}}
	if sub.Zone != nil {
		e.Zone = sub.Zone.String()
	}
	if sub.ConfirmationID != "" {
		if l.ticket != nil {
			e.Ticket = keyring.Hash(sub.ConfirmationID + "\x00" + digitsOf(sub.Code))[:16]
		}
		return e, nil
	}
	if err := e.readDelegate(l, sub); err != nil {
		return e, err
	}
	env, err := s.envOf(ctx, l, sub)
	if err != nil {
		return e, err
	}
	var answer *form.Answer
	if sub.Decision == l.Agreement() {
		answer, err = s.readAnswer(ctx, l, sub, env, e)
		if err != nil {
			return e, err
		}
	}
	if err := e.fill(l, sub, answer); err != nil {
		return e, err
	}
	if l.Approval != nil {
		e.keepForCode(l, sub, env)
	}
	if sub.NotSecret {
		return e, nil
	}
	return e, secretsIn(l, answer, sub.Comment)
}

func (s *Service) envOf(ctx context.Context, l *Link, sub Submission) (env form.Env, err error) {
	env = l.Env(sub.Locale, cmp.Or(sub.Zone, time.UTC))
	if sub.Page != nil {
		env.DrawnZone = sub.Page.DrawnZone
		env.Uploads, err = s.Uploads(ctx, l, UploadIDs(sub.Page.Post))
	}
	return env, err
}

// readAnswer validates a submission's answer.
func (s *Service) readAnswer(ctx context.Context, l *Link, sub Submission, env form.Env, e *entry) (answer *form.Answer, err error) {
	f, err := s.Form(l)
	if err != nil {
		return nil, err
	}
	if sub.Page != nil {
		answer, e.sheet = f.Read(env, sub.Page.Post)
		if answer == nil {
			return nil, errUnfinished
		}
		return answer, nil
	}
	value, err := parseData(l, sub.Data)
	if err != nil {
		return nil, err
	}
	env.Uploads, err = s.Uploads(ctx, l, value.Strings())
	if err != nil {
		return nil, err
	}
	answer, flaws := f.Check(env, value)
	var faults fault.List
	for _, flaw := range flaws {
		if flaw.Known != nil { // first, so that theirs is the code
			addFormFault(&faults, fault.InvalidAnswer, "", flaw)
		}
	}
	for _, flaw := range flaws {
		addFormFault(&faults, fault.InvalidAnswer, "", flaw)
	}
	return answer, faults.Err()
}

func parseData(l *Link, data wire.JSON) (*jsontree.Value, error) {
	switch {
	case len(data) == 0 && l.Approval != nil: // approved as it stands
		return cmp.Or(l.Prefill(), &jsontree.Value{Kind: jsontree.Object}), nil
	case len(data) == 0:
		return nil, fault.At(fault.InvalidAnswer, "", `Send the answer as {"data":…}.`)
	}
	value, malformed := new(jsontree.Budget).Parse(data)
	if malformed != nil {
		return nil, fault.At(fault.InvalidAnswer, malformed.Pointer, "%s", malformed.Detail)
	}
	return value, nil
}

// fill gives the entry its answer, which is nil unless the person agrees, and checks the rest of the submission.
func (e *entry) fill(l *Link, sub Submission, answer *form.Answer) error {
	var faults fault.List
	if utf8.RuneCountInString(sub.Comment) > MaxComment {
		faults.AddAs(fault.InvalidAnswer, CommentPointer, "Shorten the comment to %d characters.", MaxComment)
	}
	switch {
	case answer != nil:
		e.Data = string(answer.Data.JSON())
		for _, file := range answer.Files {
			e.files = append(e.files, answerFile{file.ID, file.Pointer})
		}
	case sub.Decision != wire.DecisionDeclined && sub.Decision != wire.DecisionDelegated:
		faults.AddAs(fault.InvalidAnswer, DecisionPointer, `Use %q or "declined".`, l.Agreement())
	case l.Recipient == nil:
		faults.AddAs(fault.InvalidAnswer, DecisionPointer, "An open link cannot be declined: just leave it unanswered.")
	}
	switch {
	case !sub.ChangesRequested:
	case l.Approval == nil || sub.Decision != wire.DecisionDeclined:
		faults.AddAs(fault.InvalidAnswer, changesPointer, `This goes only with "decision":"declined", on an approval.`)
	case e.Comment == "":
		faults.AddAs(fault.InvalidAnswer, CommentPointer, "Say in the comment what is to change.")
	}
	if l.Correction != nil && answer != nil {
		e.noteCorrections(l.Correction, answer)
	}
	if l.Approval != nil {
		e.noteEdits(l, answer, &faults)
	}
	return faults.Err()
}

// noteEdits records how an approver's answer differs from what they were shown, and with that the action that they decide on.
func (e *entry) noteEdits(l *Link, answer *form.Answer, faults *fault.List) {
	action := lifecycle.Action(l.Content, l.ownPrefill())
	var changes []wire.Change
	if answer != nil {
		for _, c := range form.ChangesOf(action.Prefill, answer.Data) {
			changes = append(changes, wire.Change{Pointer: c.Pointer, From: c.From.JSON(), To: c.To.JSON()})
			if l.Approval.LocksValues {
				faults.AddAs(fault.InvalidAnswer, c.Pointer, "This cannot be changed, since several people approve the same values.")
			}
		}
	}
	if changes != nil {
		e.Changes = string(wire.Encode(changes))
	}
	action.Changes = jsontree.Stored(e.Changes)
	e.action = action.Digest()
}

// keepForCode notes all that the person entered, even beside a refusal.
func (e *entry) keepForCode(l *Link, sub Submission, env form.Env) {
	for _, file := range e.files {
		e.uploads = append(e.uploads, file.ID)
	}
	for id := range env.Uploads {
		e.uploads = append(e.uploads, id)
	}
	switch {
	case sub.Page == nil:
	case sub.NotSecret:
		e.post = sub.Page.Post.Encode()
	default:
		e.post = withoutSecrets(sub.Page.Post, l.Prefill(), jsontree.Stored(e.Data)).Encode()
	}
}
