package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"sayso/app/backup"
	"sayso/app/config"
	"sayso/app/identity"
	"sayso/app/leader"
)

// Restore fills an empty data directory from a backup, and returns when that was taken.
func Restore(ctx context.Context, c config.Config, opts Options, admin identity.Principal, from io.Reader, progress backup.Progress) (taken time.Time, err error) {
	if leader.InUse(c.DataDir) {
		return taken, fmt.Errorf("%s is in use: stop the Sayso that serves it and move its data away, or restore into another --data-dir", c.DataDir)
	}
	// Opening it proves that this release can use it, and that the secret is its own.
	err = backup.Restore(ctx, from, c.DataDir, progress, func(dir string, at time.Time) error {
		c.DataDir, taken = dir, at
		a, err := Open(ctx, c, opts)
		if err != nil {
			return err
		}
		return errors.Join(a.Operator.Note(ctx, admin, identity.Restore, "the backup of "+at.UTC().Format(time.RFC3339)), a.Close())
	})
	return taken, err
}
