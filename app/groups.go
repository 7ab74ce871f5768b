package app

import (
	"context"

	"sayso/app/leader"
)

// OfferGroups records this process's groups, unless another process serves, or a server has recorded its own.
func (a *App) OfferGroups(ctx context.Context) error {
	if leader.Exists(a.config.DataDir) {
		return nil
	}
	return a.Keys.RecordGroups(ctx, false)
}
