package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/time/rate"

	"sayso/app/config"
	"sayso/app/disk"
	"sayso/app/keyring"
	"sayso/app/leader"
	"sayso/store"
)

var (
	errUnusable = errors.New("it cannot be written to")
	errNoData   = errors.New("there is no Sayso data")
)

// FindData returns where the settings have the data, or an error if there is none.
func FindData(ctx context.Context, c config.Config) (store.Source, error) {
	source, err := c.Source()
	if err != nil {
		return source, err
	}
	if !source.IsShared() {
		return source, findFile(source.Dir)
	}
	err = store.Inspect(ctx, source, func(*store.Inspection) error { return nil })
	if errors.Is(err, store.ErrEmpty) {
		err = fmt.Errorf("%w in %s: correct database_url, or begin with sayso serve or sayso restore", errNoData, source)
	}
	return source, err
}

func findFile(dir string) error {
	_, err := os.Stat(filepath.Join(dir, store.FileName))
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w in %s: set data_dir (--data-dir, SAYSO_DATA_DIR) to where it is, or begin with sayso serve", errNoData, dir)
	}
	return err
}

func (a *App) openData(ctx context.Context, create bool) (err error) {
	a.source, err = FindData(ctx, a.config)
	if create && errors.Is(err, errNoData) {
		err = a.beginData()
	}
	if err != nil {
		return err
	}
	a.keyring, err = keyring.Load(a.config.SecretKeyPath())
	if errors.Is(err, fs.ErrPermission) && a.config.SecretKeyFile != "" {
		return fmt.Errorf("secret_key_file: %s\nLet the user that Sayso runs as read it", err.Error())
	}
	if err != nil {
		return err
	}
	migration := store.Migration{
		Permit: a.permitMigration, Progress: a.logMigration(ctx), Free: func() (int64, error) { return disk.Free(a.config.DataDir) },
	}
	a.db, err = store.Open(ctx, a.source, StoreSecret(a.keyring), store.Options{Log: a.log, Migration: migration})
	switch {
	case errors.Is(err, store.ErrDamaged):
		return fmt.Errorf("%w\nMove the data away, and run sayso restore on the latest backup", err)
	case errors.Is(err, store.ErrWrongSecret):
		return a.keyring.Mismatch()
	}
	return err
}

// beginData makes the secret before the database, so that a database without one always means that it was lost.
func (a *App) beginData() error {
	if a.source.IsShared() {
		return a.findSharedSecret()
	}
	if err := os.MkdirAll(a.config.DataDir, 0o700); err != nil {
		return fmt.Errorf("%w: %w", errUnusable, err)
	}
	err := keyring.Create(a.config.SecretKeyPath())
	switch {
	case err == nil:
		return nil
	case a.config.SecretKeyFile == "":
		return fmt.Errorf("%w: %w", errUnusable, err)
	}
	// Not wrapped, or it would be taken for the data directory's fault.
	return fmt.Errorf("secret_key_file: there is no %s, and it cannot be made (%s)\nWrite one there with sayso secret-key", a.config.SecretKeyFile, err.Error())
}

// findSharedSecret makes none, or the first node to start would have one that the others lack.
func (a *App) findSharedSecret() error {
	_, err := os.Stat(a.config.SecretKeyFile)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("secret_key_file: there is no %s\nWrite one with sayso secret-key, and give every node the same", a.config.SecretKeyFile)
	}
	return nil
}

// permitMigration keeps an earlier release from being left to serve data that it can no longer read.
func (a *App) permitMigration() error {
	if leader.InUse(a.config.DataDir) {
		return fmt.Errorf("an earlier release is serving %s, and this one would migrate the data from under it. "+
			"Stop that sayso serve and every agent's sayso mcp first. Nothing was changed", a.config.DataDir)
	}
	return nil
}

// IsOutdated reports whether opening a database would migrate it.
func IsOutdated(ctx context.Context, source store.Source) (outdated bool, err error) {
	err = store.Inspect(ctx, source, func(in *store.Inspection) (err error) {
		outdated, err = in.Outdated()
		return err
	})
	return outdated, err
}

// StoreSecret returns what a keyring's database is encrypted under.
func StoreSecret(k *keyring.Keyring) store.Secret {
	return store.Secret{Key: k.StorageSecret(), Fingerprint: k.Fingerprint()}
}

// logMigration warns, so that a command shows it too: whichever opens the data first has to wait for this.
func (a *App) logMigration(ctx context.Context) func(done, total int64) {
	line := rate.Sometimes{Interval: 5 * time.Second}
	return func(done, total int64) {
		line.Do(func() {
			a.log.WarnContext(ctx, "encrypting the data of an earlier release; stopping this is safe, and it then begins again", "done", fmt.Sprint(100*done/total, "%"))
		})
	}
}
