package ask

import (
	"context"
	"time"

	"sayso/app/core"
	"sayso/app/identity"
	"sayso/app/paging"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

// Progress is told every few seconds how a wait stands.
type Progress func(waited, most time.Duration, request wire.Overview)

// StatusQuery is a status call's input, once it has been checked.
type StatusQuery struct {
	Wait time.Duration

	place        paging.Place
	limit        int
	hasCursor    bool
	afterPending int64
	untilEnd     bool
}

// ReadStatusInput checks a status call's input.
func ReadStatusInput(in wire.StatusInput) (StatusQuery, error) {
	faults := in.Faults()
	q := StatusQuery{
		place: paging.Responses.Place(&faults, in.Cursor), limit: paging.Limit(&faults, in.Limit, paging.MaxItems),
		hasCursor: in.Cursor != "", afterPending: paging.Pending.Position(&faults, in.PendingCursor), untilEnd: in.Until == wire.UntilEnd,
	}
	if in.Until != "" && in.Until != wire.UntilAnswer && in.Until != wire.UntilEnd {
		faults.Add("/until", `Use "answer" or "end".`)
	}
	if wait := paging.Wait(&faults, in.Wait); !in.WantsPart() {
		q.Wait = wait
	}
	return q, faults.Err()
}

// Known returns how many of a request's responses are no news to a call that begins now.
func (q StatusQuery) Known(tx *store.Tx, r *store.Request) (int, error) {
	if q.hasCursor {
		return results.Reached(tx, r, q.place)
	}
	return r.Responses(), nil
}

// Answerable reports whether a call that knew of so many responses has anything left to wait for. A cursor from another request has not.
func (q StatusQuery) Answerable(r *store.Request, known int, now time.Time) bool {
	return r.Ended != "" || r.Overdue(now) || known > r.Responses() || !q.untilEnd && r.Responses() > known
}

// await returns when there is news or the time is up, and fails as soon as the principal's credential ends.
func (s *Service) await(ctx context.Context, p identity.Principal, id string, q StatusQuery, progress Progress) error {
	const beat = 5 * time.Second
	var r store.Request
	var keySeq int64
	var known int
	look := func(first bool) error {
		return core.Aside(func() error {
			return identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) (err error) {
				keySeq = act.Key.Seq
				r, err = act.Request(id)
				if err == nil && first {
					known, err = q.Known(act.Tx, &r)
				}
				return err
			})
		})
	}
	if err := look(true); err != nil {
		return err
	}
	done, err := s.core.BeginWait(keySeq)
	if err != nil {
		return err
	}
	defer done()
	began := s.core.Clock.Now() // unlike core.Now, it measures rightly when the clock is set
	return s.core.Watch(ctx, func() (time.Duration, error) {
		err := look(false)
		now, waited := s.core.Now(), s.core.Clock.Since(began)
		if err != nil || q.Answerable(&r, known, now) {
			return 0, err
		}
		left := p.Within(min(q.Wait-waited, r.ExpiresAt.Sub(now)), now)
		if progress == nil || left <= 0 {
			return left, nil
		}
		progress(waited, q.Wait, results.Overview(&r, store.Heading{}, now))
		return min(left, beat), nil
	}, store.RequestTopic(r.Seq), store.CredentialsTopic())
}
