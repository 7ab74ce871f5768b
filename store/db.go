// Package store keeps Sayso's data, encrypted, in one SQLite file, which several processes
// may have open. It holds all the SQL and none of the rules.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	_ "modernc.org/sqlite" // the driver
)

// FileName is the database's name in the data directory.
const FileName = "sayso.db"

// busyTimeout is how long a write waits for another process.
const busyTimeout = 10 * time.Second

// DB is an open database.
type DB struct {
	path    string
	pool    *sql.DB
	master  *masterKeys
	readers chan *conn // nil for one that has not been opened yet
	writer  *writer
	// batchTurn is held by the one WriteBatch that is being written.
	batchTurn chan struct{}
	watchers
	closeOnce sync.Once
}

// Options tune a DB. Each may be left out.
type Options struct {
	// MaxGroup is how many writes one commit may hold.
	MaxGroup int
	// Log is told when writes wait long.
	Log *slog.Logger
	Migration
}

// Migration is what a migration of stored data asks of its program.
type Migration struct {
	// Permit may refuse it.
	Permit func() error
	// Free returns how many bytes the disk has left.
	Free func() (int64, error)
	// Progress is told now and then how far it is, if there is much data.
	Progress func(done, total int64)
}

// Open opens the database in dir, creating and migrating it as needed.
func Open(ctx context.Context, dir string, secret Secret, opts Options) (*DB, error) {
	master, err := secret.masterKeys()
	if err != nil {
		return nil, err
	}
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	pool, err := openPool(path)
	if err != nil {
		return nil, err
	}
	db := &DB{path: path, pool: pool, master: master, batchTurn: make(chan struct{}, 1), readers: make(chan *conn, max(4, runtime.GOMAXPROCS(0)))}
	for range cap(db.readers) {
		db.readers <- nil
	}
	db.writer, err = startWriter(ctx, db, secret, opts)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, classify(err)), pool.Close())
	}
	return db, nil
}

// openPool opens a file that exists. Pragmas go in the DSN so that every connection gets them.
func openPool(path string) (*sql.DB, error) {
	dsn := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path), RawQuery: url.Values{"mode": {"rw"}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()), "synchronous(FULL)", "foreign_keys(ON)", "secure_delete(ON)",
		"fullfsync(ON)",                               // on macOS a plain fsync leaves the data in the drive's cache
		"temp_store(MEMORY)", "wal_autocheckpoint(0)", // see tendLog
		"journal_size_limit(16000000)", // just above logPages
	}}.Encode()}
	return sql.Open("sqlite", dsn.String())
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

func (db *DB) openConn(setUp string) (*conn, error) {
	c, err := openConn(db.pool, setUp)
	if err != nil {
		return nil, err
	}
	c.master = db.master
	return c, nil
}

// Read runs fn on a consistent view of the data.
func (db *DB) Read(ctx context.Context, fn func(*Tx) error) error {
	return classify(db.withReader(ctx, func(tx *Tx) error {
		if err := tx.exec("BEGIN"); err != nil {
			return err
		}
		defer func() { _ = tx.exec("ROLLBACK") }() // it fails only if SQLite has already done so
		return fn(tx)
	}))
}

// withReader lends fn one of the connections that cannot write, outside any transaction.
func (db *DB) withReader(ctx context.Context, fn func(*Tx) error) (err error) {
	var c *conn
	select {
	case c = <-db.readers:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { db.readers <- c }()
	if c == nil {
		c, err = db.openConn("PRAGMA query_only = ON")
		if err != nil {
			return err
		}
	}
	return fn(&Tx{conn: c})
}

// Write runs fn in a transaction, and returns once that is on disk. If fn
// fails, nothing of it is kept. All other writes wait for fn, so it must do no
// more than use its transaction.
func (db *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	return classify(db.writer.do(ctx, fn))
}

// Close waits for the reads and writes under way. Later ones fail.
func (db *DB) Close() (err error) {
	db.closeOnce.Do(func() {
		err = db.writer.stop()
		for range cap(db.readers) {
			if c := <-db.readers; c != nil {
				err = errors.Join(err, c.close())
			}
		}
		err = errors.Join(err, db.pool.Close())
		for range cap(db.readers) {
			db.readers <- nil
		}
	})
	return err
}
