package app

import (
	"context"
)

// OfferGroups records this process's groups, unless another process serves, or a server has recorded its own.
func (a *App) OfferGroups(ctx context.Context) error {
	served, err := a.AnyServes(ctx)
	if served || err != nil {
		return err
	}
	return a.Keys.RecordGroups(ctx, false)
}
