package ask

import (
	"context"
	"time"

	"sayso/app/lifecycle"
	"sayso/store"
)

// doubleTapWithin is how long after one new code a request for another, from the page before, counts as the same tap.
const doubleTapWithin = 30 * time.Second

// Resend mails a new code for a held decision. A double tap succeeds twice, and mails one.
func (s *Service) Resend(ctx context.Context, l *Link, confirmationID string) error {
	t, err := s.changeHeld(ctx, l, confirmationID, func(t *turn, c *store.Confirmation) error {
		t.held = &c.Held
		justSent := t.request.Now.Before(c.ExpiresAt.Add(doubleTapWithin - lifecycle.CodeLife))
		switch {
		case t.request.Outdates(c):
			return ErrUpdated
		case c.ID == confirmationID:
			return t.sendCode(c)
		case StemOf(c.ID) == StemOf(confirmationID) && justSent:
			return nil
		}
		return ErrCodeOver
	})
	if err == nil {
		s.awaitCode(ctx, t.recipient, t.held)
	}
	return err
}

// Withdraw ends a held decision's code, so that the person can decide again. What they entered is kept for that.
func (s *Service) Withdraw(ctx context.Context, l *Link, confirmationID string) error {
	_, err := s.changeHeld(ctx, l, confirmationID, func(t *turn, c *store.Confirmation) error {
		if c.ID != confirmationID {
			return ErrCodeOver
		}
		c.ID = ""
		return t.tx.SetConfirmation(c)
	})
	return err
}

func (s *Service) changeHeld(ctx context.Context, l *Link, confirmationID string, change func(*turn, *store.Confirmation) error) (*turn, error) {
	t := &turn{link: l, sub: Submission{ConfirmationID: confirmationID}}
	return t, s.core.Write(ctx, func(tx *store.Tx) (err error) {
		t.tx, t.now = tx, s.core.Now()
		t.request, t.recipient, err = l.Reload(s.core, tx)
		if err != nil {
			return err
		}
		if confirmationID == "" || !t.request.NeedsCode(t.recipient) {
			return ErrCodeOver
		}
		c, err := t.confirmation()
		if err != nil {
			return err
		}
		return change(t, c)
	})
}
