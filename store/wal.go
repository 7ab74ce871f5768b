package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

const (
	// logPages is how long the WAL gets before the writer moves it into the database. Writes wait for that.
	logPages = 3500
	// mostBehind is the most that they may have to wait for. More piles up only behind a long read, and is moved beside them.
	mostBehind = 2 * logPages
	// readersPatience is how long writes are held up for the reads under way to leave the WAL.
	readersPatience = 50 * time.Millisecond
)

// ErrLogInUse is for a WAL that cannot be emptied yet.
var ErrLogInUse = fmt.Errorf("%w: a long read, such as a backup's, still uses its WAL", ErrUnavailable)

// logState is what a checkpoint says of the WAL. That it was blocked shows only here, and is no error.
type logState struct {
	blocked      bool
	pages, moved int
}

func (s *logState) fields() []any { return []any{&s.blocked, &s.pages, &s.moved} }

func (s *logState) behind() int { return s.pages - s.moved }

func (tx *Tx) logState() (logState, error) { return one[logState](tx, "PRAGMA wal_checkpoint(NOOP)") }

// moveLog moves as much of the WAL into the database as no read still needs.
func (tx *Tx) moveLog() error {
	_, err := one[logState](tx, "PRAGMA wal_checkpoint(PASSIVE)")
	return err
}

// tendLog follows each commit, in place of SQLite's own checkpoint, which would take on any length. What fails is tried again after the next.
func (w *writer) tendLog() {
	tx := &Tx{conn: w.conn}
	state, err := tx.logState()
	switch {
	case err != nil || state.pages < logPages || w.catchingUp.Load():
	case state.behind() <= mostBehind:
		_ = tx.moveLog()
	default:
		w.catchingUp.Store(true)
		go func() {
			_ = w.db.catchUp(context.Background())
			time.Sleep(readersPatience) // or every commit during a long read would try
			w.catchingUp.Store(false)
		}()
	}
}

// catchUp moves the WAL on a reader's connection, while writes go on. SQLite syncs the
// database only in a round that no commit has overtaken, so it takes several, each shorter than the last.
func (db *DB) catchUp(ctx context.Context) error {
	const mostRounds = 20
	return db.withReader(ctx, func(tx *Tx) error {
		for round, moved := 0, -1; round < mostRounds; round++ {
			if err := tx.moveLog(); err != nil {
				return err
			}
			state, err := tx.logState()
			if err != nil || state.behind() == 0 || state.moved == moved {
				return err
			}
			moved = state.moved
		}
		return nil
	})
}

// EmptyLog truncates the WAL, which until then has destroyed keys in the earlier versions of their pages.
// It does not wait for a long read, and returns ErrLogInUse.
func (db *DB) EmptyLog(ctx context.Context) error {
	if log, err := os.Stat(db.path + "-wal"); err == nil && log.Size() == 0 {
		return nil
	}
	if err := db.catchUp(ctx); err != nil {
		return classify(err)
	}
	return classify(db.writer.alone(ctx, (*Tx).emptyShortLog))
}

// emptyShortLog is emptyLog, unless that would hold up writes for long.
func (tx *Tx) emptyShortLog() error {
	state, err := tx.logState()
	if err != nil {
		return err
	}
	if state.behind() > mostBehind {
		return ErrLogInUse
	}
	return tx.emptyLog()
}

func (tx *Tx) emptyLog() error {
	if err := tx.setBusyTimeout(readersPatience); err != nil {
		return err
	}
	state, err := one[logState](tx, "PRAGMA wal_checkpoint(TRUNCATE)")
	if err == nil && state.blocked {
		err = ErrLogInUse
	}
	return errors.Join(err, tx.setBusyTimeout(lockPoll))
}

// boundLog empties the WAL if it is much too long. A commit starts it anew only if no read is under way, which in a busy process may be never.
func (tx *Tx) boundLog() error {
	state, err := tx.logState()
	if err != nil || state.pages <= mostBehind {
		return err
	}
	return tx.emptyShortLog()
}

func (tx *Tx) setBusyTimeout(d time.Duration) error {
	return tx.script(fmt.Sprint("PRAGMA busy_timeout = ", d.Milliseconds()))
}
