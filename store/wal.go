package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

const (
	// logPages is how long the WAL gets before a commit moves it into the database. Writes wait for that.
	logPages = 3500
	// readersPatience is how long writes are held up for the reads under way to leave the WAL.
	readersPatience = 50 * time.Millisecond
)

// ErrLogInUse is for a WAL that cannot be emptied yet.
var ErrLogInUse = fmt.Errorf("%w: a long read, such as a backup's, still uses its WAL", ErrUnavailable)

// EmptyLog truncates the WAL, which until then has destroyed keys in the earlier versions of their pages.
// It does not wait for a long read, and returns ErrLogInUse.
func (db *DB) EmptyLog(ctx context.Context) error {
	if log, err := os.Stat(db.path + "-wal"); err == nil && log.Size() == 0 {
		return nil
	}
	return classify(db.writer.alone(ctx, (*Tx).emptyLog))
}

func (tx *Tx) emptyLog() error {
	if err := tx.setBusyTimeout(readersPatience); err != nil {
		return err
	}
	state, err := one[checkpoint](tx, "PRAGMA wal_checkpoint(TRUNCATE)")
	if err == nil && state.blocked {
		err = ErrLogInUse
	}
	return errors.Join(err, tx.setBusyTimeout(lockPoll))
}

// boundLog empties the WAL if it is much too long. A commit starts it anew only if no read is under way, which in a busy process may be never.
func (tx *Tx) boundLog() error {
	state, err := one[checkpoint](tx, "PRAGMA wal_checkpoint(NOOP)")
	switch {
	case err != nil || state.pages < 2*logPages:
		return err
	case state.pages-state.moved > logPages: // commits have tried to move those, so waiting would not help
		return ErrLogInUse
	}
	return tx.emptyLog()
}

// checkpoint is what SQLite says of one. That it was blocked shows only here, and is no error.
type checkpoint struct {
	blocked      bool
	pages, moved int
}

func (c *checkpoint) fields() []any { return []any{&c.blocked, &c.pages, &c.moved} }

func (tx *Tx) setBusyTimeout(d time.Duration) error {
	return tx.script(fmt.Sprint("PRAGMA busy_timeout = ", d.Milliseconds()))
}
