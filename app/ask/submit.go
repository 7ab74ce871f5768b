package ask

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"sayso/app/approval"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/notify"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

// ErrUpdated is for an answer to a request that has changed since the person saw it.
var ErrUpdated = fault.New(fault.Updated, "The request was updated after you loaded it. Load it again, check your answer, and send that.")

// Submitted is what a submission has come to.
type Submitted struct {
	// Response is what was recorded or, on a preview, would have been.
	Response store.Response
	// DelegateTo is the address that the seat has gone to, where the decision was to pass it on. The response is then not stored.
	DelegateTo string
	// DelegateMail says what became of their invitation.
	DelegateMail wire.EmailStatus
	// Held is set in its place where the decision waits for a code.
	Held *store.Held
	// Sheet is a page as it was read, if it was. It comes with an error too, to show that on.
	Sheet *form.Sheet
}

// Submit takes whatever comes through a link, from any door: an answer, a decision, or the code that
// confirms one. What l says may be out of date, so all is checked again in the transaction: of a
// submission and whatever it races, exactly one wins. The same page again gets the first one's result,
// or is refused if it has been changed since. The same idempotency key gets that result whatever comes with it.
//
// It counts by when the link's Post arrived, or else by the time of this call.
func (s *Service) Submit(ctx context.Context, l *Link, sub Submission) (Submitted, error) {
	l = l.withTicket(sub.ticket())
	out, err := s.submit(ctx, l, sub)
	if out.Held != nil {
		out.Held = s.awaitCode(ctx, l.Recipient, out.Held)
	}
	if err != nil && sub.IdempotencyKey != "" {
		if first := s.firstResponse(ctx, l, sub.IdempotencyKey); first != nil {
			return Submitted{Response: *first}, nil
		}
	}
	if err != nil && l.Recipient != nil {
		err = identity.LogRefusal(ctx, s.core, identity.LinkActor(l.Recipient.ID), err)
	}
	return out, err
}

func (s *Service) submit(ctx context.Context, l *Link, sub Submission) (Submitted, error) {
	post := l.post
	if post.arrived() == nil {
		_, post = s.Expect(l)
		post.Arrive()
	}
	defer post.End()
	if sub.Revision != nil && *sub.Revision != l.Request.Revision && l.Refusal == nil { // before it is faulted by a schema that it never saw
		return Submitted{}, ErrUpdated
	}
	if sub.Code != "" && sub.ConfirmationID == "" {
		return Submitted{}, cmp.Or[error](l.Refusal, ErrCodeOver)
	}
	e, err := s.newEntry(ctx, l, sub)
	if err != nil || l.Request.Preview {
		// A link's refusal does not stop a sound submission yet: that may be the one that was recorded, sent twice.
		return Submitted{Response: e.Response, DelegateTo: e.delegate.Email, Sheet: e.sheet}, cmp.Or(l.Refusal, err)
	}
	t := &turn{entry: e, link: l, sub: sub}
	err = s.takeInTurn(ctx, t, post.arrival)
	if err := cmp.Or(err, t.wrongCode); err != nil {
		return Submitted{Sheet: e.sheet}, err
	}
	if t.held != nil {
		return Submitted{Held: t.held}, nil
	}
	if t.newHolder != nil {
		post.End() // this waits for a mail
		return Submitted{Response: e.Response, DelegateTo: t.newHolder.Email, DelegateMail: s.awaitInvitation(ctx, *t.newHolder)}, nil
	}
	s.core.Log.DebugContext(ctx, "response recorded", "request", l.Request.ID, "response", e.ID)
	return Submitted{Response: e.Response}, nil
}

// turn is a submission in its transaction.
type turn struct {
	*entry
	link *Link
	sub  Submission

	tx        *store.Tx
	request   *lifecycle.Request
	recipient *store.Recipient // nil on an open link
	// now is when the write has reached it. The request goes by when it arrived.
	now            time.Time
	expiryRecorded bool

	held *store.Held
	// newHolder is set where the seat has been passed on.
	newHolder *store.Recipient
	// wrongCode is kept apart from errors, which would undo the write that has counted the try.
	wrongCode error
}

func (s *Service) take(t *turn) error {
	first, err := ownResponse(t.tx, &t.request.Request, t.recipient, t.Ticket)
	if err != nil {
		return err
	}
	if first != nil && t.Ticket != nil && bytes.Equal(first.Ticket, t.Ticket) {
		return t.repeat(first)
	}
	if err := s.checkNewestSeen(t); err != nil {
		return err
	}
	if t.request.Approval != nil {
		return s.takeDecision(t)
	}
	if err := t.allow(); err != nil {
		return err
	}
	if t.sub.ConfirmationID != "" {
		return ErrCodeOver
	}
	if err := t.spendProof(); err != nil {
		return err
	}
	return t.record()
}

// takeDecision goes by the best proof that the approver has: a sign-in, a code, or the link.
func (s *Service) takeDecision(t *turn) error {
	r, p := t.request, t.recipient
	person, err := t.link.person(s.core, t.tx, p)
	if err != nil {
		return err
	}
	if err := signInRefusal(r, p, person); err != nil {
		return cmp.Or(refusal(r, p), err)
	}
	signedIn := isRecipient(person, p)
	if r.NeedsCode(p) && (!signedIn || t.sub.ConfirmationID != "") {
		return s.takeWithCode(t)
	}
	if err := t.allow(); err != nil {
		return err
	}
	switch {
	case t.sub.ConfirmationID != "":
		return ErrCodeOver
	case signedIn:
		return t.decideSignedIn(person)
	}
	return t.decide(r.Approval.Proof.EvidenceOfLink(p.Email))
}

// repeat gives a submission that has been sent before its first result.
func (t *turn) repeat(first *store.Response) error {
	if t.sub.ConfirmationID == "" && !t.says(first) {
		return errChangedSinceSent
	}
	t.Response = *first
	return nil
}

// allow checks that the link takes a response now, and that the person saw the request as it is.
func (t *turn) allow() error {
	r := t.request
	if err := cmp.Or(t.link.checkDraft(t.tx), refusal(r, t.recipient)); err != nil {
		return err
	}
	if r.Approval != nil && !slices.Contains(r.Outcome().Deciders, r.Approval.SeatOf(t.recipient)) {
		return fault.New(fault.Conflict, "This link takes no decision at present.")
	}
	seen := *cmp.Or(t.sub.Revision, &t.link.Request.Revision)
	if t.sub.ConfirmationID == "" && (seen != r.Revision || t.link.Request.Revision != r.Revision) {
		return ErrUpdated
	}
	return nil
}

// spendProof lets a solution of the bot check count once.
func (t *turn) spendProof() error {
	if t.sub.Proof != nil {
		used, err := t.tx.ProofUsed(t.request.Seq, t.sub.Proof)
		if err != nil || !used {
			t.Proof = t.sub.Proof
			return err
		}
	}
	if t.sub.Unsolved == nil {
		return nil
	}
	return t.sub.Unsolved()
}

// decide records an approver's decision, which counts.
func (t *turn) decide(evidence approval.Evidence) error {
	if t.delegates() {
		return t.passOn(evidence)
	}
	t.Verified = string(evidence.Verification())
	if err := t.request.Decide(t.recipient, t.decision(evidence)); err != nil {
		return err
	}
	return t.record()
}

func (t *turn) decision(evidence approval.Evidence) approval.Decision {
	return approval.Decision{Choice: wire.Decision(t.Decision), ChangesRequested: t.ChangesRequested, Evidence: evidence, Action: t.action}
}

func (t *turn) record() error {
	t.RequestSeq, t.SubmittedAt = t.request.Seq, t.request.Now
	if t.recipient != nil {
		t.RecipientSeq = t.recipient.Seq
	}
	if err := t.request.Respond(&t.Response); err != nil {
		return err
	}
	if err := addAnswerFiles(t.tx, &t.Response, t.files); err != nil {
		return err
	}
	return t.dropUnsent()
}

// awaitCode returns a held decision once it can say what became of the mail with its code.
func (s *Service) awaitCode(ctx context.Context, p *store.Recipient, held *store.Held) *store.Held {
	notify.AwaitCode(ctx, s.core, p)
	_ = s.core.Read(ctx, func(tx *store.Tx) error { // a failure only leaves the mail showing as queued
		c, err := tx.Confirmation(p.Seq)
		if c.ID == held.ID {
			held.EmailStatus = c.EmailStatus
		}
		return err
	})
	return held
}
