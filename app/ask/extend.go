package ask

import (
	"context"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
)

// Extend moves an open request's expiry on. Unlike an update, which counts from now, it cannot shorten it.
func (s *Service) Extend(ctx context.Context, p identity.Principal, id string, by wire.Duration) error {
	return identity.Do(ctx, s.core, p, identity.RequestsExtend, func(act *identity.Act) error {
		r, err := lifecycle.FindOpen(s.core, act, id)
		if err != nil {
			return err
		}
		most := s.core.Config.Requests.MaxExpiry
		until, last := r.ExpiresAt.Add(time.Duration(by)), r.CreatedAt.Add(most)
		if until.After(last) {
			return fault.New(fault.InvalidRequest, "A request lasts at most %s from its creation (requests.max_expiry), which for this one is %s.",
				wire.Duration(most), last.Format("2 January 2006, 15:04 MST"))
		}
		lifecycle.ExpireAt(&r.Request, until)
		act.Done(r.ID)
		return r.Settle(act.Actor())
	})
}
