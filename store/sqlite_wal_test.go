package store

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"runtime"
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
	for sqliteOf(db).catchingUp.Load() {
		runtime.Gosched()
	}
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
	behind := func() (pages int) {
		succeeds(t, db.writer.alone(t.Context(), func() error {
			state, err := logStateOf(sqliteOf(db).writing)
			pages = state.behind()
			return err
		}))
		return pages
	}
	succeeds(t, db.Write(t.Context(), addKey("a")))
	piledUp := behind()
	db.readers.turns.Release(db.readers.size)
	for tries := 0; behind() > logPages && tries < 10_000; tries++ {
		succeeds(t, db.Write(t.Context(), func(tx *Tx) error { return tx.WriteTrial() }))
	}
	if left := behind(); piledUp <= mostBehind || left > logPages {
		t.Errorf("the writer left %d pages, and in the end %d were left", piledUp, left)
	}
}

func fillLog(tx *Tx) error {
	return tx.exec(`INSERT INTO chunks VALUES (1, 0, zeroblob(?))`, (mostBehind+100)*4096)
}
