package results

import (
	"context"
	"errors"

	"sayso/app/core"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/store"
)

// ReadSettled runs look on a request that the principal may see. If that has expired unrecorded, it records that and looks again.
func ReadSettled(ctx context.Context, c *core.Core, p identity.Principal, id string, look func(*identity.Act, *store.Request) error) error {
	var r store.Request
	read := func(act *identity.Act) (err error) {
		r, err = act.Request(id)
		if err != nil {
			return err
		}
		return look(act, &r)
	}
	if err := identity.Do(ctx, c, p, identity.RequestsRead, read); err != nil {
		return err
	}
	if !r.Overdue(c.Now()) {
		return nil
	}
	// With the disk full no answer can overtake the expiry either, so what the clock says still holds.
	if err := lifecycle.RecordExpiry(ctx, c, &r); err != nil && !errors.Is(err, store.ErrUnavailable) {
		return err
	}
	return identity.Do(ctx, c, p, identity.RequestsRead, read)
}
