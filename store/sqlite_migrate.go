package store

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// firstRelease is the version of release 1's data.
const firstRelease = 6

// upgrade is a file on its way to this release's format.
type upgrade struct {
	file   *sqliteSession
	tx     *Tx // on that session
	path   string
	secret Secret
	Migration
}

// run brings the file up to date in one transaction, so that a failure, a kill or a full disk leaves it as it was.
func (u upgrade) run(ctx context.Context) error {
	pending, err := pendingMigrations(u.file, sqliteMigrations)
	if err != nil {
		return err
	}
	recorded, err := u.tx.checkSecret(u.secret)
	if err != nil {
		return err
	}
	// Even with none pending, since a restored file may come without.
	if err := useWAL(u.tx); err != nil {
		return err
	}
	if len(pending) == 0 && recorded {
		return nil
	}
	// Without foreign keys, a table can be built anew and others go on referring to it by its name.
	if err := u.file.script("PRAGMA foreign_keys = OFF"); err != nil {
		return err
	}
	err = u.file.withTempFiles(u.path, func() error { return u.transact(ctx) })
	// Whether it holds the whole of the new data or of a failed attempt, the WAL is as large as the database.
	_ = u.file.emptyLog() // it is tried again while Sayso runs
	return errors.Join(err, u.file.script("PRAGMA foreign_keys = ON"))
}

func (u upgrade) transact(ctx context.Context) error {
	if err := u.begin(ctx); err != nil {
		return err
	}
	if err := u.admit(); err != nil {
		return errors.Join(err, u.tx.exec("ROLLBACK"))
	}
	err := u.apply(ctx)
	if err == nil {
		return nil
	}
	u.file.rollback()
	if isSQLiteDiskFault(err) {
		needed, _ := u.tx.RoomToMigrate() // without it, the cause still shows
		err = &RoomError{max(needed, cacheBytes), err}
	}
	return fmt.Errorf("the migration failed, so the data is as it was, and the release before can still use it: %w", err)
}

// begin waits for as long as it takes, since the lock may be held by another process that is migrating.
func (u upgrade) begin(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := u.file.lock(); !isSQLiteBusy(err) {
			return err
		}
	}
	return ctx.Err()
}

// admit looks again at the file, now that it is locked, since another process may have been first.
func (u upgrade) admit() error {
	pending, err := pendingMigrations(u.file, sqliteMigrations)
	if err != nil {
		return err
	}
	hasData, err := u.tx.checkSecret(u.secret)
	if err != nil || !hasData || len(pending) == 0 || u.Permit == nil {
		return err
	}
	return u.Permit()
}

func (u upgrade) apply(ctx context.Context) error {
	pending, err := pendingMigrations(u.file, sqliteMigrations)
	if err != nil {
		return err
	}
	for _, m := range pending {
		if err := u.step(ctx, m); err != nil {
			return fmt.Errorf("step %d: %w", m.version, err)
		}
	}
	if err := errors.Join(u.tx.exec(`UPDATE site SET fingerprint = ?`, u.secret.Fingerprint), u.checkRoom()); err != nil {
		return err
	}
	return u.tx.exec("COMMIT")
}

func (u upgrade) step(ctx context.Context, m migration) error {
	if err := u.file.script(fmt.Sprintf("%s\nPRAGMA user_version = %d", m.script(), m.version)); err != nil {
		return err
	}
	if m.version == sealingVersion {
		return u.sealPlainTables(ctx)
	}
	return nil
}

// useWAL tries again by itself, because the busy timeout does not cover two
// processes that change the journal mode at once.
func useWAL(tx *Tx) (err error) {
	var mode string
	for range 100 {
		mode, err = value[string](tx, "PRAGMA journal_mode = WAL")
		if !isSQLiteBusy(err) {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	if err == nil && mode != "wal" {
		return errors.New("SQLite's WAL does not work on this file system: put the data directory on a local disk")
	}
	return err
}
