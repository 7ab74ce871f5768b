package ask

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/width"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

const (
	codeLife     = 10 * time.Minute
	maxTries     = 5
	lockout      = time.Hour
	maxLifts     = 2 // the lock-out after these is for good
	codesPerHour = 5
)

// Hold keeps a decision until its code is entered, and mails that code. It replaces any decision that was waiting.
func (s *Service) Hold(ctx context.Context, l *Link, sub Submission) (held store.Held, err error) {
	e, err := s.newEntry(l, sub)
	if err != nil {
		return held, err
	}
	held = store.Held{Ticket: e.Ticket, Decision: e.Decision, Comment: e.Comment, Changes: e.Changes, Data: e.Data, Files: string(wire.Encode(e.files))}
	err = s.withConfirmation(ctx, l, e, func(tx *store.Tx, c *store.Confirmation) error {
		if held.Ticket == nil || !bytes.Equal(c.Ticket, held.Ticket) || !awaited(c, &e.request, e.recipient, s.now()) { // unless it is a double click
			c.Held = held
			if err := s.sendCode(tx, e, c); err != nil {
				return err
			}
		}
		held = c.Held
		return nil
	})
	return held, err
}

// Resend mails a new code for the decision that is waiting. The old one ends.
func (s *Service) Resend(ctx context.Context, l *Link) error {
	e := &entry{}
	return s.withConfirmation(ctx, l, e, func(tx *store.Tx, c *store.Confirmation) error {
		if c.ID == "" || c.Revision != e.request.Revision || c.LinkCounter != e.recipient.LinkCounter {
			return ErrCodeOver
		}
		return s.sendCode(tx, e, c)
	})
}

// Withdraw drops the decision that is waiting, so that the person can start again.
func (s *Service) Withdraw(ctx context.Context, l *Link) error {
	return s.withConfirmation(ctx, l, &entry{}, func(_ *store.Tx, c *store.Confirmation) error {
		c.Held = store.Held{}
		return nil
	})
}

// withConfirmation changes the confirmation of a link that is open and not locked.
func (s *Service) withConfirmation(ctx context.Context, l *Link, e *entry, change func(*store.Tx, *store.Confirmation) error) error {
	if !l.NeedsCode() {
		return ErrCodeOver
	}
	return s.write(ctx, func(tx *store.Tx) (err error) {
		if e.request, e.recipient, err = s.reload(tx, l); err != nil {
			return err
		}
		if err := s.allow(tx, l, e); err != nil {
			return err
		}
		c, err := tx.Confirmation(e.recipient.Seq)
		if err := cmp.Or(err, s.lockedOut(&c, &e.request)); err != nil {
			return err
		}
		if err := change(tx, &c); err != nil {
			return err
		}
		return tx.SetConfirmation(&c)
	})
}

func (s *Service) sendCode(tx *store.Tx, e *entry, c *store.Confirmation) error {
	now := s.now()
	if site, err := tx.Site(); err != nil || !site.CanMail {
		return cmp.Or[error](err, &fault.Error{Code: fault.Unavailable, RetryAfter: time.Minute, Detail: "This server cannot send the code just now. Try again later."})
	}
	if !now.Before(c.CodesSince.Add(time.Hour)) {
		c.Codes, c.CodesSince = 0, now
	}
	if c.Codes++; c.Codes > codesPerHour {
		return &fault.Error{Code: fault.RateLimited, RetryAfter: c.CodesSince.Add(time.Hour).Sub(now), Detail: "Too many codes have been sent. Use the newest, or try again later."}
	}
	// The code comes from the id, so it fits this very decision and no other.
	c.ID, c.Revision, c.LinkCounter, c.ExpiresAt = keyring.NewID("cnf"), e.request.Revision, e.recipient.LinkCounter, now.Add(codeLife)
	if err := tx.DropMail(e.recipient.Seq, PurposeCode); err != nil {
		return err
	}
	return s.queueMail(tx, &e.request, PurposeCode, e.recipient.Seq, store.AtOnce())
}

// ErrCodeOver is for a code whose decision no longer waits.
var ErrCodeOver = codeFault("/confirmationId", "This code has run out, or its decision was replaced. Send the decision again for a new code.")

func codeFault(pointer, detail string) *fault.Error {
	return &fault.Error{Code: fault.WrongCode, Detail: detail, Fields: []fault.Field{{Pointer: pointer, Detail: detail}}}
}

// confirm fills an entry with the decision that its code is for. A wrong code is
// returned apart from errors, since the try must be kept. Writes take turns, so
// parallel guesses are counted one by one.
func (s *Service) confirm(tx *store.Tx, e *entry, sub Submission) (wrong, err error) {
	if sub.ConfirmationID == "" { // the key came to require a code after the page was drawn
		return nil, ErrUpdated
	}
	if !e.request.Verify {
		return nil, ErrCodeOver
	}
	c, err := tx.Confirmation(e.recipient.Seq)
	if err := cmp.Or(err, s.lockedOut(&c, &e.request)); err != nil {
		return nil, err
	}
	switch {
	case c.ID == sub.ConfirmationID && c.Revision != e.request.Revision:
		return nil, ErrUpdated
	case c.ID != sub.ConfirmationID || !awaited(&c, &e.request, e.recipient, s.now()):
		return nil, ErrCodeOver
	case digitsOf(sub.Code) == "": // no guess, so no try
		return nil, codeFault("/code", "Enter the 8 digits from the newest email.")
	}
	if c.Tries++; !keyring.Same(digitsOf(sub.Code), s.keyring.Code(c.ID)) {
		wrong = codeFault("/code", fmt.Sprintf("This code is wrong. Enter the 8 digits from the newest email. Tries left: %d.", maxTries-c.Tries))
		if c.Tries == maxTries {
			c.Held, c.Tries, c.LockedUntil = store.Held{}, 0, s.now().Add(lockout)
			c.Lockouts++
		}
		return wrong, tx.SetConfirmation(&c)
	}
	e.Decision, e.Verified, e.Comment, e.Changes, e.Data = c.Decision, wire.VerifyEmail, c.Comment, c.Changes, c.Data
	if err := json.Unmarshal([]byte(c.Files), &e.files); err != nil {
		return nil, err
	}
	c.Held = store.Held{}
	return nil, tx.SetConfirmation(&c)
}

// digitsOf drops what pasting and typing add to a code.
func digitsOf(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '-' || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, width.Fold.String(code))
}

// awaited is true while a code would confirm c's decision.
func awaited(c *store.Confirmation, r *store.Request, p *store.Recipient, now time.Time) bool {
	return c.ID != "" && now.Before(c.ExpiresAt) && c.Revision == r.Revision && c.LinkCounter == p.LinkCounter
}

// lockedUntil returns when a lock-out lifts, or the zero time if there is none. One for good lasts as long as the request.
func lockedUntil(c *store.Confirmation, r *store.Request, now time.Time) time.Time {
	switch {
	case c.Lockouts > maxLifts:
		return r.ExpiresAt
	case now.Before(c.LockedUntil):
		return c.LockedUntil
	}
	return time.Time{}
}

func (s *Service) lockedOut(c *store.Confirmation, r *store.Request) error {
	until := lockedUntil(c, r, s.now())
	if until.IsZero() {
		return nil
	}
	detail := "Too many wrong codes were entered. Try again at " + until.Format(time.RFC3339) + "."
	if !until.Before(r.ExpiresAt) {
		detail = "Too many wrong codes were entered, and this link takes no more. Ask whoever sent it for a new request."
	}
	return &fault.Error{Code: fault.Locked, RetryAfter: until.Sub(s.now()), Detail: detail}
}
