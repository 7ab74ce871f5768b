package store

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"
)

func TestALongReadPutsOffEmptyingTheLogButNoWrite(t *testing.T) {
	db := open(t, t.TempDir())
	succeeds(t, db.Read(t.Context(), func(tx *Tx) error {
		_, err := tx.Keys()
		succeeds(t, db.Write(t.Context(), addKey("a")))
		if err := db.EmptyLog(t.Context()); !errors.Is(err, ErrLogInUse) {
			t.Errorf("during the read: got %v", err)
		}
		return errors.Join(err, db.Write(t.Context(), addKey("b")))
	}))
	succeeds(t, db.EmptyLog(t.Context()))
	wantEmptyLog(t, db)
	if got := keyNames(t, db); got != "a b local" {
		t.Errorf("got %q", got)
	}
}

func wantEmptyLog(t *testing.T, db *DB) {
	t.Helper()
	log, err := os.Stat(sqliteOf(db).path + "-wal")
	succeeds(t, err)
	if log.Size() != 0 {
		t.Errorf("the WAL has %d bytes", log.Size())
	}
}

func TestABatchNoticesALogThatALongReadLetsGrowAndEmptiesItAfterwards(t *testing.T) {
	db := open(t, t.TempDir())
	succeeds(t, db.Read(t.Context(), func(tx *Tx) error {
		_, err := tx.Keys()
		succeeds(t, db.Write(t.Context(), fillLog))
		if err := db.writer.alone(t.Context(), sqliteOf(db).writing.boundLog); !errors.Is(err, ErrLogInUse) {
			t.Errorf("during the read: got %v", err)
		}
		return err
	}))
	succeeds(t, sqliteOf(db).logTurn.Acquire(t.Context(), 1))
	succeeds(t, errors.Join(sqliteOf(db).catchUp(t.Context()), db.writer.alone(t.Context(), sqliteOf(db).writing.boundLog)))
	wantEmptyLog(t, db)
}

func TestWritesThatWaitLongAreLogged(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	db, err := Open(t.Context(), Source{Dir: t.TempDir()}, testSecret, Options{Log: slog.New(slog.NewTextHandler(&log, nil))})
	succeeds(t, err)
	defer db.Close()
	succeeds(t, db.Write(t.Context(), func(*Tx) error {
		time.Sleep(slowWrite) // a slow disk goes by the real clock
		return nil
	}))
	if !strings.Contains(log.String(), `msg="writes are waiting`) {
		t.Errorf("got %q", &log)
	}
}

func TestACommandEmptiesTheLogThoughAnotherProcessHasTheFileOpen(t *testing.T) {
	dir := t.TempDir()
	other, command := open(t, dir), open(t, dir)
	succeeds(t, errors.Join(command.Write(t.Context(), addKey("a")), command.Close()))
	wantEmptyLog(t, other)
}

func TestWhatPiledUpBehindALongReadIsMovedBesideTheWrites(t *testing.T) {
	dir := t.TempDir()
	db, backup := open(t, dir), open(t, dir)
	// With every reader's connection taken, only the writer could move it.
	succeeds(t, db.readers.turns.Acquire(t.Context(), db.readers.size))
	succeeds(t, backup.Read(t.Context(), func(tx *Tx) error {
		_, err := tx.Keys()
		return errors.Join(err, db.Write(t.Context(), fillLog))
	}))
	succeeds(t, db.Write(t.Context(), addKey("a")))
	piledUp := logOf(t, db).behind()
	db.readers.turns.Release(db.readers.size)
	for tries := 0; logOf(t, db).behind() > logPages && tries < 10_000; tries++ {
		succeeds(t, db.Write(t.Context(), func(tx *Tx) error { return tx.WriteTrial() }))
	}
	if left := logOf(t, db).behind(); piledUp <= mostBehind || left > logPages {
		t.Errorf("the writer left %d pages, and in the end %d were left", piledUp, left)
	}
}

func fillLog(tx *Tx) error {
	return tx.exec(`INSERT INTO chunks VALUES (1, 0, zeroblob(?))`, (mostBehind+100)*4096)
}

func TestTheLogBeginsAnewUnderSteadyWrites(t *testing.T) {
	db := open(t, t.TempDir())
	for writes, longest := 0, 0; writes < 5000; writes++ {
		succeeds(t, db.Write(t.Context(), rewriteChunk))
		pages := logOf(t, db).pages
		if pages < longest {
			return
		}
		longest = pages
	}
	t.Error("it only grew")
}

func TestBatchesDoNotOutrunTheMovingOfTheLog(t *testing.T) {
	db := open(t, t.TempDir())
	for logOf(t, db).pages < logPages {
		succeeds(t, db.WriteBatch(t.Context(), rewriteChunk))
	}
	if behind := logOf(t, db).behind(); behind > 0 {
		t.Errorf("the batch returned with %d pages yet to be moved", behind)
	}
}

func TestEmptyingTheLogWaitsForAMoveThatIsUnderWay(t *testing.T) {
	db := open(t, t.TempDir())
	succeeds(t, db.Write(t.Context(), fillLog))
	succeeds(t, db.EmptyLog(t.Context()))
	wantEmptyLog(t, db)
}

func TestAMoveThatIsUnderWayDoesNotPassForALongRead(t *testing.T) {
	db := open(t, t.TempDir())
	succeeds(t, db.Write(t.Context(), fillLog))
	if db.engine.isBacklogged(t.Context()) {
		t.Error("the next batch would wait long")
	}
	wantEmptyLog(t, db)
}

func TestShrinkingWaitsForAMoveThatIsUnderWay(t *testing.T) {
	db := open(t, t.TempDir())
	succeeds(t, db.Write(t.Context(), func(tx *Tx) error { return errors.Join(fillLog(tx), tx.exec(`DELETE FROM chunks`)) }))
	succeeds(t, db.Shrink(t.Context()))
	wantEmptyLog(t, db)
}

func TestRoundsOfMovingEndWhenMoreWouldGainNothing(t *testing.T) {
	for name, c := range map[string]struct {
		writtenEachRound, rounds int
		longRead                 bool
	}{
		"no writes":    {rounds: 1},
		"small writes": {writtenEachRound: 10, rounds: 20},
		"uploads":      {writtenEachRound: 600, rounds: 3},
		"a long read":  {writtenEachRound: 10, longRead: true, rounds: 2},
	} {
		state, rounds := logState{pages: logPages}, 0
		succeeds(t, inRounds(func() (logState, error) {
			rounds++
			if !c.longRead {
				state.moved = state.pages
			}
			state.pages += c.writtenEachRound
			return state, nil
		}))
		if rounds != c.rounds {
			t.Errorf("%s: got %d rounds, want %d", name, rounds, c.rounds)
		}
	}
}

const chunkPages = 200

func rewriteChunk(tx *Tx) error {
	return errors.Join(tx.exec(`DELETE FROM chunks`), tx.exec(`INSERT INTO chunks VALUES (1, 0, randomblob(?))`, chunkPages*4096))
}

func logOf(t *testing.T, db *DB) (state logState) {
	t.Helper()
	succeeds(t, db.writer.alone(t.Context(), func() (err error) {
		state, err = logStateOf(sqliteOf(db).writing)
		return err
	}))
	return state
}
