package app

import (
	"context"

	"sayso/app/leader"
)

// OfferGroups records this process's groups, if it has any and no process serves. Otherwise those of the one that serves hold.
func (a *App) OfferGroups(ctx context.Context) error {
	if len(a.config.Groups) == 0 || leader.Exists(a.config.DataDir) {
		return nil
	}
	return a.Keys.RecordGroups(ctx)
}

// leadGroups records the groups of a process that begins to serve. One that only stands
// by and has none leaves them, since an agent's sayso mcp often runs without the server's settings.
func (a *App) leadGroups(ctx context.Context) error {
	if len(a.config.Groups) == 0 && a.OnlyStandbys() {
		return nil
	}
	return a.Keys.RecordGroups(ctx)
}
