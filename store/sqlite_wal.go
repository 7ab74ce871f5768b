package store

import (
	"context"
	"errors"
	"os"
	"time"
)

const (
	// logPages is how long the WAL gets before it is moved into the database.
	logPages = 3000
	// mostBehind is the most that writes may have to wait for. More piles up only behind a long read.
	mostBehind = 7000
	// readersPatience is how long writes are held up for the reads under way to leave the WAL.
	readersPatience = 50 * time.Millisecond
)

// logState is what a checkpoint says of the WAL. That it was blocked shows only here, and is no error.
type logState struct {
	blocked      bool
	pages, moved int
}

func (s logState) behind() int { return s.pages - s.moved }

func checkpoint(s session, pragma string) (state logState, err error) {
	err = scanFirst(s, []any{&state.blocked, &state.pages, &state.moved}, pragma)
	return state, err
}

func logStateOf(s session) (logState, error) { return checkpoint(s, "PRAGMA wal_checkpoint(NOOP)") }

// moveLog moves as much of the WAL into the database as no read still needs.
func moveLog(s session) error {
	_, err := checkpoint(s, "PRAGMA wal_checkpoint(PASSIVE)")
	return err
}

// tend takes the place of SQLite's own checkpoint, which would hold up writes for as long as it takes. Most of the WAL is moved beside
// them. The writer moves the rest, since the WAL begins anew only at a commit that finds it all moved. What fails is tried after the next group.
func (e *sqliteEngine) tend() {
	state, err := logStateOf(e.writing)
	if err != nil || state.pages < logPages || !e.logTurn.TryAcquire(1) {
		return
	}
	switch {
	case state.moved > 0 && state.behind() <= mostBehind:
		_ = moveLog(e.writing)
	case time.Now().After(e.nextCatchUp):
		go e.catchUpAside()
		return
	}
	e.logTurn.Release(1)
}

// catchUpAside is catchUp for tend, whose turn it ends.
func (e *sqliteEngine) catchUpAside() {
	defer e.logTurn.Release(1)
	_ = e.catchUp(context.Background())
	e.nextCatchUp = time.Now().Add(readersPatience) // or every commit during a long read would try
}

// catchUp moves the WAL on a reader's connection, while writes go on.
func (e *sqliteEngine) catchUp(ctx context.Context) error {
	return e.db.readers.lend(ctx, func(c *conn) error {
		return inRounds(func() (logState, error) {
			if err := moveLog(c); err != nil {
				return logState{}, err
			}
			return logStateOf(c)
		})
	})
}

// inRounds repeats a move, since SQLite syncs the database only in a round that no commit has overtaken. Each is shorter than
// the last, unless the writes are as large as uploads. Those overtake every round, so more rounds would only let the WAL grow.
func inRounds(move func() (logState, error)) error {
	const mostRounds, mostGrowth = 20, logPages / 3
	var first, last logState
	for round := range mostRounds {
		state, err := move()
		if err != nil || state.behind() == 0 {
			return err
		}
		if round == 0 {
			first = state
		} else if state.moved == last.moved || state.pages-first.pages > mostGrowth {
			return nil
		}
		last = state
	}
	return nil
}

// emptyLog truncates the WAL, which until then has destroyed keys in the earlier versions of their pages.
func (e *sqliteEngine) emptyLog(ctx context.Context) error {
	if log, err := os.Stat(e.path + "-wal"); err == nil && log.Size() == 0 {
		return nil
	}
	return e.inLogTurn(ctx, func() error {
		if err := e.catchUp(ctx); err != nil {
			return err
		}
		return e.db.writer.alone(ctx, e.writing.emptyShortLog)
	})
}

// inLogTurn runs work once the move that is under way has ended, and lets none begin meanwhile.
func (e *sqliteEngine) inLogTurn(ctx context.Context, work func() error) error {
	if err := e.logTurn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer e.logTurn.Release(1)
	return work()
}

// scrubKeys has only the WAL to see to, since a key in the file is overwritten in its place.
func (e *sqliteEngine) scrubKeys(ctx context.Context) error { return e.emptyLog(ctx) }

// isBacklogged is true while a long read holds up the WAL. Every batch then adds to it, and at full speed they would fill the disk.
// It first waits for a move that the batch has set off, which the next ones would outrun. That move needs a reader's connection,
// so a batch must not be written from within a read.
func (e *sqliteEngine) isBacklogged(ctx context.Context) bool {
	_ = e.db.writer.alone(ctx, func() error { return nil }) // the batch returns before tend has run, which would find the turn taken
	err := e.inLogTurn(ctx, func() error { return e.db.writer.alone(ctx, e.writing.boundLog) })
	return errors.Is(err, ErrLogInUse)
}

// emptyShortLog is emptyLog, unless that would hold up writes for long.
func (s *sqliteSession) emptyShortLog() error {
	state, err := logStateOf(s)
	if err != nil {
		return err
	}
	if state.behind() > mostBehind {
		return ErrLogInUse
	}
	return s.emptyLog()
}

func (s *sqliteSession) emptyLog() error {
	if err := s.setBusyTimeout(readersPatience); err != nil {
		return err
	}
	state, err := checkpoint(s, "PRAGMA wal_checkpoint(TRUNCATE)")
	if err == nil && state.blocked {
		err = ErrLogInUse
	}
	return errors.Join(err, s.setBusyTimeout(lockPoll))
}

// boundLog empties the WAL if it is much too long. A commit starts it anew only if no read is under way, which in a busy process may be never.
func (s *sqliteSession) boundLog() error {
	state, err := logStateOf(s)
	if err != nil || state.pages <= mostBehind {
		return err
	}
	return s.emptyShortLog()
}
