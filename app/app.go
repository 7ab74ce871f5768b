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
	"sayso/app/fault"
	"sayso/app/guard"
	"sayso/app/keyring"
	"sayso/app/leader"
	"sayso/app/metrics"
	"sayso/render/locale"
	"sayso/store"

	"github.com/jonboulle/clockwork"
)

// App is Sayso on one database.
type App struct {
	Services
	*leader.Election

	core    *core.Core
	config  config.Config
	source  store.Source
	db      *store.DB
	keyring *keyring.Keyring
	locales *locale.Set
	limits  guard.Limits
	clock   clockwork.Clock
	log     *slog.Logger

	metrics *metrics.Metrics // nil unless this process leads and metrics.listen is set

	runsJobs atomic.Bool
	instance string // tells this process from others
}

// Options are what an App needs besides its settings.
type Options struct {
	// Create allows making the data directory and its files, or the tables on PostgreSQL.
	Create bool
	Clock  clockwork.Clock
	Log    *slog.Logger
}

// Open opens the database. It serves nothing yet.
func Open(ctx context.Context, c config.Config, opts Options) (*App, error) {
	a := &App{config: c, locales: locale.NewSet(), limits: guard.NewLimits(c.Limits, opts.Clock), clock: opts.Clock, log: fault.SparingOutages(opts.Log), instance: rand.Text()}
	if err := a.openData(ctx, opts.Create); err != nil {
		if !c.SharesDatabase() && (errors.Is(err, fs.ErrPermission) || errors.Is(err, errUnusable)) {
			err = fmt.Errorf("cannot use the data directory %s: %w\nGive this user the directory, or set data_dir (--data-dir, SAYSO_DATA_DIR) to one that it can write to", c.DataDir, err)
		}
		return nil, err
	}
	a.core = core.New(core.Parts{
		DB: a.db, Keyring: a.keyring, Locales: a.locales, Clock: a.clock, Log: a.log, Config: c, Node: a.instance, AnotherServes: a.anotherServes,
	})
	a.Services, a.Election = newServices(a.core), leader.NewElection(a.core, a.lead)
	return a, nil
}

// CanDeliver reports whether this process has a channel to bring people their links.
func (a *App) CanDeliver() bool { return a.config.CanDeliver() }

// anotherServes is for the core, which is made before the election.
func (a *App) anotherServes(ctx context.Context) (bool, error) { return a.AnotherServes(ctx) }

// Source returns where the data is.
func (a *App) Source() store.Source { return a.source }

// Size returns how many bytes the database takes.
func (a *App) Size(ctx context.Context) (size int64, err error) {
	err = a.db.Read(ctx, func(tx *store.Tx) (err error) {
		size, err = tx.Bytes()
		return err
	})
	return size, err
}

// Close closes the database.
func (a *App) Close() error {
	a.Gates.SaveCounts(context.Background())
	return a.db.Close()
}
