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
// It reports false where the expiry is already that much later than it was seen to be, as after a double click.
func (s *Service) Extend(ctx context.Context, p identity.Principal, id string, by wire.Duration, seen Seen) (extended bool, err error) {
	err = identity.Do(ctx, s.core, p, identity.RequestsExtend, func(act *identity.Act) error {
		r, err := lifecycle.FindOpen(s.core, act, id)
		switch {
		case err != nil:
			return err
		case seen.known() && r.ExpiresAt.Equal(seen.ExpiresAt.Add(time.Duration(by))):
			return nil
		case seen.known() && !r.ExpiresAt.Equal(seen.ExpiresAt):
			return changedSince("The request's expiry has moved to " + r.ExpiresAt.Format(time.RFC3339))
		}
		if err := seen.checkRevision(r.Revision); err != nil {
			return err
		}
		most := s.core.Config.Requests.MaxExpiry
		until, last := r.ExpiresAt.Add(time.Duration(by)), r.CreatedAt.Add(most)
		if until.After(last) {
			return fault.New(fault.InvalidRequest, "A request lasts at most %s from its creation (requests.max_expiry), which for this one is %s.",
				wire.Duration(most), last.Format(time.RFC3339))
		}
		act.Changed(wire.AuditChanges{{Setting: "expiry", From: r.ExpiresAt.Format(time.RFC3339), To: until.Format(time.RFC3339)}})
		lifecycle.ExpireAt(&r.Request, until)
		act.Done(r.ID)
		extended = true
		return r.Settle(act.Actor())
	})
	return extended, err
}
