package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// FileName is the SQLite database's name in the data directory.
const FileName = "sayso.db"

const (
	sqliteMaxGroup = 256
	cacheBytes     = 8 << 20
	lockPoll       = time.Millisecond
)

// sqliteEngine keeps the data in one file.
type sqliteEngine struct {
	db      *DB
	path    string
	writing *sqliteSession

	// logTurn is held while this process moves or empties the WAL. SQLite would refuse a second at once, as if a long read were the cause.
	logTurn     *semaphore.Weighted
	nextCatchUp time.Time // under logTurn

	wrote       bool
	dataVersion int64
	outdated    bool // a newer release has migrated the file
}

func (db *DB) openSQLite(ctx context.Context, dir string, secret Secret, opts Options) error {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return err
	}
	if err := createPrivate(path); err != nil {
		return err
	}
	// A commit is as durable without the file's times, and writing those makes it wait for the file system's journal.
	_, _ = sqlite.Fdatasync(true) // macOS and Windows have no such call, and keep their own
	e := &sqliteEngine{db: db, path: path, logTurn: semaphore.NewWeighted(1)}
	if err := e.openWriter(ctx, secret, opts.Migration); err != nil {
		return fmt.Errorf("%s: %w", path, classify(err))
	}
	db.engine = e
	db.readers = newReaders(db, max(4, runtime.GOMAXPROCS(0)))
	db.writer = newWriter(db, e.writing, cmp.Or(opts.MaxGroup, sqliteMaxGroup))
	e.poll()
	return nil
}

// createPrivate makes the file before SQLite does, which would let everyone
// read it. SQLite gives its other files the same mode. An existing file is not
// opened, since closing it would drop this process's locks.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func (e *sqliteEngine) openWriter(ctx context.Context, secret Secret, m Migration) error {
	s, err := openSQLiteSession(e.path, fmt.Sprint("PRAGMA cache_size = ", -cacheBytes/1024))
	if err != nil {
		return err
	}
	tx := &Tx{conn: &conn{session: s, master: e.db.master}}
	err = upgrade{file: s, tx: tx, path: e.path, secret: secret, Migration: m}.run(ctx)
	if err := errors.Join(err, s.setBusyTimeout(lockPoll)); err != nil {
		return errors.Join(err, s.close())
	}
	e.writing = s
	return nil
}

func (e *sqliteEngine) openReader() (session, error) {
	return openSQLiteSession(e.path, "PRAGMA query_only = ON")
}

func (e *sqliteEngine) begin() error {
	e.wrote = true
	err := e.writing.lock()
	e.poll()
	if err == nil && e.outdated {
		return errOutdated
	}
	return err
}

func (e *sqliteEngine) attempt(job *write) error {
	if err := e.writing.exec("SAVEPOINT write"); err != nil {
		return err
	}
	job.err = job.call()
	if job.err != nil {
		if err := e.writing.exec("ROLLBACK TO write"); err != nil {
			return errors.Join(job.err, err)
		}
	}
	return e.writing.exec("RELEASE write")
}

// commit has nobody to tell, since other processes poll.
func (e *sqliteEngine) commit([]Topic) error { return e.writing.exec("COMMIT") }

func (e *sqliteEngine) rollback() { e.writing.rollback() }

// poll notices other processes' commits. On the one connection that writes, data_version changes for nothing else.
func (e *sqliteEngine) poll() {
	var dataVersion int64
	err := scanFirst(e.writing, []any{&dataVersion}, "PRAGMA data_version")
	if err != nil || dataVersion == e.dataVersion {
		return
	}
	e.dataVersion = dataVersion
	version, err := e.writing.version()
	e.outdated = err == nil && version > currentVersion()
	e.db.notifyAll()
}

func (e *sqliteEngine) join(ctx context.Context, _ string, lead func(context.Context)) { lead(ctx) }

func (*sqliteEngine) broadcast(context.Context, string) error { return nil }

func (e *sqliteEngine) close() error {
	if e.wrote { // a command may have deleted something, with no server running to do this
		_ = e.writing.emptyShortLog() // SQLite tries too, when the last process closes the file
	}
	return e.writing.close()
}

// sqliteCode returns SQLite's primary result code, or 0.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func isSQLiteBusy(err error) bool { return sqliteCode(err) == sqlite3.SQLITE_BUSY }

func isSQLiteDiskFault(err error) bool {
	code := sqliteCode(err)
	return code == sqlite3.SQLITE_FULL || code == sqlite3.SQLITE_IOERR
}

func isSQLiteDamage(err error) bool {
	code := sqliteCode(err)
	return code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB
}
