package lifecycle

import (
	"time"

	"sayso/app/wire"
	"sayso/store"
)

// LongestGrace is the most that a request is kept past its retention because its end was announced late.
const LongestGrace = 24 * time.Hour

// DeletionAfterEnd returns when a request is to be deleted whose end is announced now. If Sayso was
// not running when it ended, that is late enough for its webhook to go out and its status to be read.
func DeletionAfterEnd(r *store.Request, now time.Time) time.Time {
	due, soonest := r.EndedAt.Add(r.Retention), now.Add(min(r.Retention/2, LongestGrace))
	if due.Before(soonest) {
		return soonest
	}
	return due
}

// TombstoneLife is how long a deletion can be learnt of.
const TombstoneLife = 30 * 24 * time.Hour

// LeaveTombstone is for a request that has ended and is being deleted before its agent may know of that end. Its last event stays,
// as a request.closed without words. That keeps the event's id and place, so an agent that has had the end gets no second one.
func (r *Request) LeaveTombstone() error {
	last, err := r.tx.LastEvent(r.Seq)
	if err != nil {
		return store.IgnoreMissing(err)
	}
	tombstone := store.Tombstone{
		EventSeq: last.Seq, EventID: last.ID, KeySeq: r.KeySeq, RequestID: r.ID, Mode: r.Mode,
		CreatedAt: r.CreatedAt, ExpiresAt: r.ExpiresAt, At: r.Now, Asked: r.Asked, Answered: r.Answered, Declined: r.Declined,
		Closed: r.Status() == wire.StatusClosed,
	}
	undelivered, err := r.tx.DetachJob(last.ID)
	if err != nil {
		return err
	}
	if undelivered {
		tombstone.WebhookURL = r.WebhookURL
	}
	return r.tx.InsertTombstone(tombstone)
}
