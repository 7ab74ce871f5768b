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

	"sayso/app/keyring"
	"sayso/store"
)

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
	err = FindData(a.config.DataDir)
	if create && errors.Is(err, errNoData) {
		err = a.beginData()
	}
	if err != nil {
		return err
	}
	a.keyring, err = keyring.Load(a.config.SecretKeyPath())
	if err != nil {
		return err
	}
	a.db, err = store.Open(ctx, a.config.DataDir, StoreSecret(a.keyring), store.Options{Log: a.log, Migrating: a.logMigration(ctx)})
	switch {
	case errors.Is(err, store.ErrDamaged):
		return fmt.Errorf("%w\nMove the directory away, and run sayso restore on the latest backup", err)
	case errors.Is(err, store.ErrWrongSecret):
		return a.keyring.Mismatch()
	}
	return err
}

// beginData makes the secret before the database, so that a database without one always means that it was lost.
func (a *App) beginData() error {
	if err := os.MkdirAll(a.config.DataDir, 0o700); err != nil {
		return fmt.Errorf("%w: %w", errUnusable, err)
	}
	err := keyring.Create(a.config.SecretKeyPath())
	if err != nil && a.config.SecretKeyFile == "" {
		return fmt.Errorf("%w: %w", errUnusable, err)
	}
	return err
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
