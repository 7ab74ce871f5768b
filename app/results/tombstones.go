package results

import (
	"context"

	"sayso/app/identity"
	"sayso/app/paging"
	"sayso/app/wire"
	"sayso/store"
)

// DescribeTombstone returns the event that tells of a deletion. It has no words, and keeps the fields that every event has.
func DescribeTombstone(t store.Tombstone) wire.Event {
	data := wire.EventData{
		RequestID: t.RequestID, Mode: wire.Mode(t.Mode), Status: wire.StatusClosed, Erased: true,
		Counts: wire.Counts{Asked: t.Asked, Answered: t.Answered, Declined: t.Declined, Pending: t.Asked - t.Answered - t.Declined},
	}
	if data.Mode == wire.ModeApproval {
		data.Verdict = wire.VerdictClosed
	}
	return wire.Event{Type: wire.EventClosed, Timestamp: t.At, Data: data}
}

// Deletion is what is known of a request that has left a tombstone.
type Deletion struct {
	// Closed is its last status. It is nil if the request had ended otherwise, which its agent may have been told.
	Closed *wire.Status
}

// Deleted returns the Deletion of one of the principal's requests, or nil if it has no tombstone.
func (s *Service) Deleted(ctx context.Context, p identity.Principal, requestID string) (deletion *Deletion, err error) {
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) error {
		t, err := act.Tx.TombstoneOf(requestID)
		if err != nil || !act.Keys.Has(t.KeySeq) {
			return store.IgnoreMissing(err)
		}
		deletion = &Deletion{}
		if !t.Closed {
			return nil
		}
		was := DescribeTombstone(t).Data
		deletion.Closed = &wire.Status{Now: act.Now, Cursor: paging.Responses.Cursor(0), Erased: true, Overview: wire.Overview{
			RequestID: was.RequestID, Mode: was.Mode, Status: was.Status, Verdict: was.Verdict, Counts: was.Counts, CreatedAt: t.CreatedAt, ExpiresAt: t.ExpiresAt,
		}}
		return nil
	})
	return deletion, err
}
