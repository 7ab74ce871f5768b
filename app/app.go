// Package app builds the running system from a Config. It is the one place that knows every part.
package app

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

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

	metrics  *metrics.Metrics // nil unless this process leads and metrics.listen is set
	instance string           // tells this process from others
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
		if a.db != nil {
			err = errors.Join(err, a.db.Close())
		}
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, errUnusable) {
			err = fmt.Errorf("cannot use the data directory %s: %w\nGive this user the directory, or set data_dir (--data-dir, SAYSO_DATA_DIR) to one that it can write to", c.DataDir, err)
		}
		return nil, err
	}
	a.core = core.New(core.Parts{DB: a.db, Keyring: a.keyring, Locales: a.locales, Clock: a.clock, Log: a.log, Config: c})
	a.Services, a.Election = newServices(a.core), leader.NewElection(a.core, a.lead)
	return a, nil
}

// CanMail reports whether this process has a mail server to use.
func (a *App) CanMail() bool { return a.config.CanMail() }

// Close closes the database.
func (a *App) Close() error { return a.db.Close() }

var (
	errUnusable = errors.New("it cannot be written to")
	errNoData   = errors.New("there is no Sayso data")
)

// FindData returns an error unless dir holds a database.
func FindData(dir string) error {
	_, err := os.Stat(filepath.Join(dir, store.FileName))
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w in %s: set data_dir (--data-dir, SAYSO_DATA_DIR) to where it is, or begin with sayso serve", errNoData, dir)
	}
	return err
}

func (a *App) openData(ctx context.Context, create bool) (err error) {
	dir := a.config.DataDir
	if err := FindData(dir); create && errors.Is(err, errNoData) {
		// The secret comes first, so that a database without one always means that it was lost.
		err = os.MkdirAll(dir, 0o700)
		if err == nil {
			err = keyring.Create(a.config.SecretKeyPath())
		}
		if err != nil {
			return fmt.Errorf("%w: %w", errUnusable, err)
		}
	} else if err != nil {
		return err
	}
	a.keyring, err = keyring.Load(a.config.SecretKeyPath())
	if err != nil {
		return err
	}
	a.db, err = store.Open(dir, store.Options{})
	if errors.Is(err, store.ErrDamaged) {
		return fmt.Errorf("%w\nMove the directory away, and run sayso restore on the latest backup", err)
	} else if err != nil {
		return err
	}
	return a.matchSecret(ctx)
}

// matchSecret ties the database to the secret that it was first opened with.
func (a *App) matchSecret(ctx context.Context) error {
	var recorded []byte
	err := a.db.Read(ctx, func(tx *store.Tx) (err error) {
		recorded, err = tx.Fingerprint()
		return err
	})
	switch {
	case err != nil:
		return err
	case recorded == nil:
		return a.db.Write(ctx, func(tx *store.Tx) error { return tx.SetFingerprint(a.keyring.Fingerprint()) })
	}
	return a.keyring.Match(recorded)
}
