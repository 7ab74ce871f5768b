package ask

import (
	"cmp"
	"context"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/paging"
	"sayso/app/results"
	"sayso/app/retention"
	"sayso/app/wire"
	"sayso/store"
)

// Close ends a request, if it has not ended, and returns its status. With
// Erase it also deletes the request and all that belongs to it.
func (s *Service) Close(ctx context.Context, p identity.Principal, in wire.CloseInput) (wire.Status, error) {
	if in.Erase {
		r, err := s.erase(ctx, p, in.RequestID, nil)
		if err != nil {
			return wire.Status{}, err
		}
		now := s.core.Now()
		out := wire.Status{Overview: results.Overview(&r, store.Heading{}, now), Now: now, Cursor: paging.Responses.Cursor(0), Erased: true}
		return out, retention.DeleteGone(ctx, s.core, r.Seq)
	}
	var closed bool
	err := identity.Do(ctx, s.core, p, identity.RequestsClose, func(act *identity.Act) error {
		r, err := lifecycle.Find(s.core, act, in.RequestID)
		if err != nil {
			return err
		}
		closed, err = r.Close(act.Actor())
		if closed {
			act.Done(r.ID)
		}
		return err
	})
	if err != nil {
		return wire.Status{}, err
	}
	if closed {
		s.core.Log.InfoContext(ctx, "request closed", "request", in.RequestID)
	}
	out, err := s.status(ctx, p, in.RequestID, StatusQuery{limit: paging.MaxItems})
	out.JustClosed = closed
	return out, err
}

// Discard is Close with Erase for a caller who cannot wait for a million rows
// to go: the request is gone at once, and the sweep deletes it. Repeating it is no error.
// responses is how many the caller agreed to lose, or nil for any number.
func (s *Service) Discard(ctx context.Context, p identity.Principal, id string, responses *int) error {
	_, err := s.erase(ctx, p, id, responses)
	if !fault.Is(err, fault.NotFound) {
		return err
	}
	deleted, lookErr := s.results.Deleted(ctx, p, id)
	if deleted != nil {
		return nil
	}
	return cmp.Or(lookErr, err)
}

func (s *Service) erase(ctx context.Context, p identity.Principal, id string, responses *int) (row store.Request, err error) {
	err = identity.Do(ctx, s.core, p, identity.RequestsDelete, func(act *identity.Act) error {
		r, err := lifecycle.Find(s.core, act, id)
		if err != nil {
			return err
		}
		if responses != nil && r.Responses() > *responses {
			return changedSince("More responses have come")
		}
		agentKnowsEnd := r.Ended != "" && act.ByKey()
		if _, err := r.Close(act.Actor()); err != nil {
			return err
		}
		if until := r.EndedAt.Add(r.Key.MinRetention); !act.ByAdmin() && r.Key.MinRetention > 0 && r.Now.Before(until) {
			return erasedTooSoon(r, act.ByKey())
		}
		if !agentKnowsEnd {
			if err := r.LeaveTombstone(); err != nil {
				return err
			}
		}
		act.OnRecord = act.OnRecord || r.Approval != nil
		act.Done(r.ID)
		r.DeleteAt = retention.ErasedAt()
		row = r.Request
		return act.Tx.UpdateRequest(&row)
	})
	if fault.Is(err, fault.NotFound) {
		return row, cmp.Or(retention.EraseHeld(ctx, s.core, p, id), err)
	}
	if err == nil {
		s.core.Log.InfoContext(ctx, "request erased", "request", id)
	}
	return row, err
}

func erasedTooSoon(r *lifecycle.Request, byKey bool) error {
	instead := "Close it, and it is deleted when its retention is over. An admin can delete it sooner."
	if byKey {
		instead = "Close it without erase, and it is deleted when its retention is over."
	}
	return &identity.Refusal{
		KeySeq: r.KeySeq, RequestID: r.ID, Breaches: []identity.Breach{{Rule: identity.MinRetention}},
		Fault: fault.At(fault.Forbidden, "/erase", "This key's requests must be kept for %s after their end, so nothing was changed. %s", wire.Duration(r.Key.MinRetention), instead),
	}
}
