// Package app builds the running system from a Config. It is the one place that knows every part.
package app

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"sync/atomic"

	"sayso/app/config"
	"sayso/app/core"
	"sayso/app/guard"
	"sayso/app/keyring"
	"sayso/app/leader"
	"sayso/app/metrics"
	"sayso/render/locale"
	"sayso/store"

	"github.com/jonboulle/clockwork"
)

// App is Sayso on one data directory.
type App struct {
	Services
	*leader.Election

	core    *core.Core
	config  config.Config
	db      *store.DB
	keyring *keyring.Keyring
	locales *locale.Set
	limits  guard.Limits
	clock   clockwork.Clock
	log     *slog.Logger

	metrics *metrics.Metrics // nil unless this process leads and metrics.listen is set

	leading  atomic.Bool
	instance string // tells this process from others
}

// Options are what an App needs besides its settings.
type Options struct {
	// Create allows making the data directory and its files.
	Create bool
	Clock  clockwork.Clock
	Log    *slog.Logger
}

// Open opens the data directory. It serves nothing yet.
func Open(ctx context.Context, c config.Config, opts Options) (*App, error) {
	a := &App{config: c, locales: locale.NewSet(), limits: guard.NewLimits(c.Limits, opts.Clock), clock: opts.Clock, log: opts.Log, instance: rand.Text()}
	if err := a.openData(ctx, opts.Create); err != nil {
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, errUnusable) {
			err = fmt.Errorf("cannot use the data directory %s: %w\nGive this user the directory, or set data_dir (--data-dir, SAYSO_DATA_DIR) to one that it can write to", c.DataDir, err)
		}
		return nil, err
	}
	a.core = core.New(core.Parts{DB: a.db, Keyring: a.keyring, Locales: a.locales, Clock: a.clock, Log: a.log, Config: c, AnotherServes: a.anotherServes})
	a.Services, a.Election = newServices(a.core), leader.NewElection(a.core, a.lead)
	return a, nil
}

// CanDeliver reports whether this process has a channel to bring people their links.
func (a *App) CanDeliver() bool { return a.config.CanDeliver() }

func (a *App) anotherServes() bool { return !a.leading.Load() && leader.Exists(a.config.DataDir) }

// DataDir returns the data directory.
func (a *App) DataDir() string { return a.config.DataDir }

// Close closes the database.
func (a *App) Close() error {
	a.Gates.SaveCounts(context.Background())
	return a.db.Close()
}
