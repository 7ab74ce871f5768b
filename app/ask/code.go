package ask

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"sayso/app/approval"
	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/render/typed"
	"sayso/store"
)

// MaxTries is how many wrong codes lock a person out.
const MaxTries = 5

const codesPerHour = 5

// stemLength is how much of a confirmation's id stays the same when its decision gets a new code.
const stemLength = len("cnf_") + 8

// StemOf returns the part of a confirmation's id that tells one held decision from another.
func StemOf(confirmationID string) string {
	return confirmationID[:min(len(confirmationID), stemLength)]
}

// Why a code was not taken, other than that it is wrong.
var (
	ErrCodeOver = codeFault("/confirmationId", "This code has run out, or its decision was replaced. Send the decision again for a new code.")
	ErrNoCode   = codeFault("/code", "Enter the 8 digits from the newest message.")
)

func codeFault(pointer, detail string) *fault.Error {
	return &fault.Error{Code: fault.WrongCode, Detail: detail, Fields: []fault.Field{{Pointer: pointer, Detail: detail}}}
}

// takeWithCode takes a decision that needs a code, or that code.
func (s *Service) takeWithCode(t *turn) error {
	c, err := t.confirmation()
	switch {
	case err != nil:
		return err
	case t.sub.ConfirmationID == "":
		return t.hold(c)
	}
	return t.confirm(c, s.core.Keyring.Code(c.ID))
}

// confirmation returns that of a person who may decide now, and is not locked out.
func (t *turn) confirmation() (*store.Confirmation, error) {
	c, err := t.tx.Confirmation(t.recipient.Seq)
	if err != nil {
		return nil, err
	}
	r, until := t.request, t.request.LockedUntil(&c)
	if lifecycle.LockedForGood(&c) && (r.Status() == wire.StatusClosed || !r.Status().Final()) { // it may be why the request is closed
		return nil, lockedOut(r, until)
	}
	if err := t.allow(); err != nil {
		return nil, err
	}
	if !until.IsZero() {
		return nil, lockedOut(r, until)
	}
	return &c, nil
}

func lockedOut(r *lifecycle.Request, until time.Time) error {
	detail := "Too many wrong codes were entered. Try again at " + until.Format(time.RFC3339) + "."
	if !until.Before(r.ExpiresAt) {
		detail = "Too many wrong codes were entered, and this link takes no more. Ask whoever sent it for a new request."
	}
	return &fault.Error{Code: fault.Locked, RetryAfter: max(time.Second, until.Sub(r.Now)), Detail: detail}
}

// hold keeps a decision until its code is entered, and sends that code. It replaces any decision that was waiting.
func (t *turn) hold(c *store.Confirmation) error {
	t.held = &c.Held
	if t.Ticket != nil && bytes.Equal(c.Ticket, t.Ticket) && t.saysAsHeld(&c.Held) && t.request.AwaitsCode(c) { // a double tap
		return nil
	}
	if t.delegates() {
		if err := t.checkDelegate(); err != nil {
			return err
		}
	}
	c.Held = store.Held{
		Ticket: t.Ticket, Decision: t.Decision, Comment: t.Comment, Changes: t.Changes, Data: t.Data, Files: string(wire.Encode(t.files)), Post: t.post,
		ChangesRequested: t.ChangesRequested, DelegateName: t.delegate.Name, DelegateEmail: t.delegate.Email,
	}
	if err := t.sendCode(c); err != nil {
		return err
	}
	return errors.Join(t.tx.HoldFiles(t.recipient.Seq, t.uploads), t.request.Decide(t.recipient, t.decision(approval.Unconfirmed)))
}

// sendCode gives a held decision a new code, which ends the one before, and saves it.
func (t *turn) sendCode(c *store.Confirmation) error {
	now := t.now // a wait for the writer takes nothing from the code's life
	site, err := t.tx.Site()
	if err != nil || !site.CanDeliver() {
		return cmp.Or[error](err, &fault.Error{Code: fault.Unavailable, RetryAfter: time.Minute, Detail: "This server cannot send the code just now. Try again later."})
	}
	if !now.Before(c.CodesSince.Add(time.Hour)) {
		c.Codes, c.CodesSince = 0, now
	}
	if wait := codeWait(c, now); wait > 0 {
		return &fault.Error{Code: fault.RateLimited, RetryAfter: wait, Detail: "Too many codes have been asked for. Use the newest if it has arrived, or try again later."}
	}
	c.Codes++
	// The code comes from the id, so it fits this very decision and no other.
	stem := StemOf(c.ID) // empty for a new decision
	c.ID = stem + keyring.NewID("cnf")[len(stem):]
	c.ExpiresAt, c.EmailStatus = now.Add(lifecycle.CodeLife), string(wire.EmailQueued)
	return errors.Join(
		t.tx.SetConfirmation(c),
		t.tx.DropNotices(t.recipient.Seq, outbox.Code),
		outbox.Queue(t.tx, &t.request.Request, outbox.MailOrElse(site), outbox.Code, t.recipient.Seq, now),
	)
}

// confirm records the held decision if the code is right. Writes take turns, so parallel guesses are counted one by one.
func (t *turn) confirm(c *store.Confirmation, rightCode string) error {
	switch guess := digitsOf(t.sub.Code); {
	case c.ID == t.sub.ConfirmationID && t.request.Outdates(c):
		return ErrUpdated
	case c.ID != t.sub.ConfirmationID || !t.request.AwaitsCode(c):
		return ErrCodeOver
	case guess == "": // no guess, so no try
		return ErrNoCode
	case !keyring.Same(guess, rightCode):
		return t.countWrongCode(c, guess)
	}
	t.Decision, t.Comment, t.Changes, t.Data = c.Decision, c.Comment, c.Changes, c.Data
	t.ChangesRequested, t.delegate = c.ChangesRequested, lifecycle.NewHolder{Name: c.DelegateName, Email: c.DelegateEmail}
	t.files, t.action = wire.StoredList[answerFile](c.Files), t.heldAction()
	c.Held = store.Held{}
	if err := errors.Join(t.tx.SetConfirmation(c), t.tx.HoldFiles(t.recipient.Seq, nil)); err != nil {
		return err
	}
	return t.decide(approval.ByCode)
}

// heldAction returns what the person's last decision was on.
func (t *turn) heldAction() approval.Digest {
	a := t.request.Approval
	seat := a.SeatOf(t.recipient)
	for _, d := range slices.Backward(a.Decisions) {
		if d.Seat == seat {
			return d.Action
		}
	}
	return ""
}

func (t *turn) countWrongCode(c *store.Confirmation, guess string) error {
	try := keyring.Hash(t.sub.Nonce + "\x00" + c.ID + "\x00" + guess)
	if doubleTap := t.sub.Nonce != "" && bytes.Equal(try, c.LastTry); !doubleTap {
		c.Tries++
	}
	c.LastTry = try
	t.wrongCode = codeFault("/code", fmt.Sprintf("This code is wrong. Enter the 8 digits from the newest message. Tries left: %d.", MaxTries-c.Tries))
	if c.Tries == MaxTries {
		return t.request.LockOut(c)
	}
	return t.tx.SetConfirmation(c)
}

// digitsOf drops what pasting and typing add to a code.
func digitsOf(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Pd, r) {
			return -1
		}
		return r
	}, typed.Plain(code))
}

func codeWait(c *store.Confirmation, now time.Time) time.Duration {
	if c.Codes < codesPerHour {
		return 0
	}
	return max(0, c.CodesSince.Add(time.Hour).Sub(now))
}
