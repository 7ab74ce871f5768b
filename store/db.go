// Package store keeps Sayso's data, encrypted, in one SQLite file or one PostgreSQL database, which
// several processes may have open. It holds all the SQL and none of the rules.
package store

import (
	"context"
	"errors"
	"log/slog"
	"sync"
)

// Source says where the data is: in the PostgreSQL database at URL or, without one, in the SQLite file in Dir.
type Source struct{ Dir, URL string }

// IsShared reports whether several machines can use it at once.
func (s Source) IsShared() bool { return s.URL != "" }

// String names it, without any password.
func (s Source) String() string {
	if s.IsShared() {
		return postgresName(s.URL)
	}
	return s.Dir
}

// DB is an open database.
type DB struct {
	engine  engine
	master  *masterKeys
	log     *slog.Logger
	readers *readers
	writer  *writer
	// batchTurn is held by the one WriteBatch that is being written.
	batchTurn chan struct{}
	watchers
	hearers   sync.Map // whose keys are each a *func([]byte), which hears broadcasts
	closeOnce sync.Once
}

// Options tune a DB. Each may be left out.
type Options struct {
	// MaxGroup is how many writes one commit may hold.
	MaxGroup int
	// Log is told when writes wait long, and when this node begins or ceases to lead.
	Log *slog.Logger
	Migration
}

// Migration is what a migration of an SQLite file asks of its program.
type Migration struct {
	// Permit may refuse it.
	Permit func() error
	// Free returns how many bytes the disk has left.
	Free func() (int64, error)
	// Progress is told now and then how far it is, if there is much data.
	Progress func(done, total int64)
}

// Open opens a database, creating and migrating its tables as needed.
func Open(ctx context.Context, source Source, secret Secret, opts Options) (*DB, error) {
	master, err := secret.masterKeys()
	if err != nil {
		return nil, err
	}
	db := &DB{master: master, log: opts.Log, batchTurn: make(chan struct{}, 1)}
	if db.log == nil {
		db.log = slog.New(slog.DiscardHandler)
	}
	if source.IsShared() {
		err = db.openPostgres(ctx, source.URL, secret, opts)
	} else {
		err = db.openSQLite(ctx, source.Dir, secret, opts)
	}
	if err != nil {
		return nil, err
	}
	go db.writer.run()
	return db, nil
}

// Read runs fn on a consistent view of the data.
func (db *DB) Read(ctx context.Context, fn func(*Tx) error) error {
	return classify(db.readers.lend(ctx, func(c *conn) error {
		if err := c.beginRead(); err != nil {
			return err
		}
		defer c.endRead()
		tx := &Tx{conn: c}
		defer tx.end()
		return fn(tx)
	}))
}

// Write runs fn in a transaction, and returns once that is on disk. Nothing of it is kept if it fails, but for
// ErrUncertain. All other writes wait for fn, so it must do no more than use its transaction.
func (db *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	return classify(db.writer.do(ctx, fn))
}

// Close waits for the reads and writes under way. Later ones fail.
func (db *DB) Close() (err error) {
	db.closeOnce.Do(func() {
		db.writer.stop()
		err = errors.Join(db.readers.close(), db.engine.close())
	})
	return err
}
