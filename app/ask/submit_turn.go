package ask

import (
	"context"
	"errors"
	"time"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/store"
)

// lastChancePatience is how long a submission that could not be sent again in time waits for another process's lock, or for the database.
const lastChancePatience = time.Minute

// errLate ends the write of a submission that came after a deadline which is not on record yet.
var errLate = errors.New("the request's expiry is not recorded")

// takeInTurn has a submission taken in a write, as of when it arrived.
func (s *Service) takeInTurn(ctx context.Context, t *turn, arrival *core.Arrival) error {
	began := time.Now()
	err := s.writeTurn(ctx, t, arrival)
	for mayWriteAgain(err) && t.lastChance(s.core.Now().Add(fault.From(err).RetryAfter)) {
		if time.Since(began) > lastChancePatience || !s.core.AwaitRetry(ctx) {
			break
		}
		err = s.writeTurn(ctx, t, arrival)
	}
	if !errors.Is(err, errLate) {
		return err
	}
	// Those that came in time go first, and this may be one of them, sent twice.
	if err := lifecycle.RecordExpiry(ctx, s.core, &t.request.Request); err != nil {
		return err
	}
	t.expiryRecorded = true
	return s.writeTurn(ctx, t, arrival)
}

// mayWriteAgain is false for a write that may have been kept, since a second would then record the answer twice.
func mayWriteAgain(err error) bool {
	return store.OthersMayWrite(err) && !errors.Is(err, store.ErrUncertain)
}

func (s *Service) writeTurn(ctx context.Context, t *turn, arrival *core.Arrival) error {
	return s.core.Write(ctx, func(tx *store.Tx) (err error) {
		t.tx, t.now = tx, s.core.Now()
		t.request, t.recipient, err = t.link.reload(s.core, tx, arrival)
		if err != nil {
			return err
		}
		if t.request.Overdue(arrival.At) && !t.expiryRecorded {
			return errLate
		}
		return s.take(t)
	})
}

// lastChance reports whether the submission would be too late if it were sent again at a time.
func (t *turn) lastChance(again time.Time) bool {
	seat := t.link.Approval
	if t.sub.ConfirmationID != "" && seat != nil && seat.AwaitsCode && !again.Before(seat.Held.ExpiresAt) {
		return true
	}
	return t.link.Refusal == nil && t.link.Request.Overdue(again)
}
