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
	"sayso/app/operator"
	"sayso/store"
)

// RestoreInput is what to restore, and for whom.
type RestoreInput struct {
	// From is a backup, or a bare database.
	From  io.Reader
	Admin identity.Principal
	// PlannedMove says that nothing has happened since the backup.
	PlannedMove bool
	Progress    backup.Progress
}

// Restore fills an empty data directory or PostgreSQL database, and begins a new epoch in it.
func Restore(ctx context.Context, c config.Config, opts Options, in RestoreInput) (out operator.Restoration, err error) {
	source, err := c.Source()
	if err != nil {
		return out, err
	}
	if !source.IsShared() && leader.InUse(c.DataDir) {
		return out, fmt.Errorf("%s is in use: stop the Sayso that serves it and move its data away, or restore into another --data-dir", c.DataDir)
	}
	// Opening it proves that this release can use it.
	prepare := func(dir string, taken time.Time) error {
		unpacked := c
		unpacked.DataDir, unpacked.DatabaseURL, unpacked.SecretKeyFile = dir, config.Secret{}, c.SecretKeyPath()
		a, err := Open(ctx, unpacked, opts)
		if err != nil {
			return err
		}
		out, err = a.Operator.BeginEpoch(ctx, in.Admin, taken, in.PlannedMove)
		return errors.Join(err, a.Close())
	}
	err = backup.Restore(ctx, in.From, DataOf(c, source), in.Progress, prepare)
	return out, err
}

// DataOf returns where the settings keep what a backup is of.
func DataOf(c config.Config, source store.Source) backup.Data {
	return backup.Data{Source: source, SecretPath: c.SecretKeyPath(), SecretApart: c.SecretKeyFile != ""}
}
