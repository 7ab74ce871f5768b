package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"time"

	"modernc.org/sqlite"
)

// sqliteSession is one connection to the file, with its statements prepared once.
type sqliteSession struct {
	conn       driver.Conn
	statements map[string]sqliteStatement
}

// openSQLiteSession opens a file that exists.
func openSQLiteSession(path, setUp string) (*sqliteSession, error) {
	dsn := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path), RawQuery: url.Values{"mode": {"rw"}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", lockPatience.Milliseconds()), "synchronous(FULL)", "foreign_keys(ON)", "secure_delete(ON)",
		"fullfsync(ON)",                               // on macOS a plain fsync leaves the data in the drive's cache
		"temp_store(MEMORY)", "wal_autocheckpoint(0)", // see tend
		"journal_size_limit(16000000)", // just above logPages
	}}.Encode()}
	connector, err := sqlite.NewConnector(dsn.String())
	if err != nil {
		return nil, err
	}
	c, err := connector.Connect(context.Background())
	if err != nil {
		return nil, err
	}
	s := &sqliteSession{conn: c, statements: map[string]sqliteStatement{}}
	if err := s.script(setUp); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return s, nil
}

func (s *sqliteSession) beginRead() error { return s.exec("BEGIN") }

func (s *sqliteSession) endRead() { s.rollback() }

func (s *sqliteSession) rollback() { _ = s.exec("ROLLBACK") } // it fails only if SQLite has already done so

// lock begins a write. It looks every lockPoll whether another process has let go. SQLite's own wait
// backs off to 100 ms, and would miss the short gaps between that process's batches for a second on end.
func (s *sqliteSession) lock() error {
	for began := time.Now(); ; {
		// IMMEDIATE, because a read that turns into a write would not wait.
		err := s.exec("BEGIN IMMEDIATE")
		if !isSQLiteBusy(err) || time.Since(began) >= lockPatience {
			return err
		}
	}
}

func (s *sqliteSession) setBusyTimeout(d time.Duration) error {
	return s.script(fmt.Sprint("PRAGMA busy_timeout = ", d.Milliseconds()))
}

// fillSlot takes a free slot if there is one. A destroyed key is gone only while SQLite never copies one. It moves rows between pages
// when one is deleted, inserted in the middle or changes size, so slots are all of one size, and are only appended or overwritten.
func (s *sqliteSession) fillSlot(wrapped []byte) (slot int64, err error) {
	appended, err := s.run(`INSERT INTO slots (key) SELECT ? WHERE (SELECT min(slot) FROM free_slots) IS NULL`, wrapped)
	if err != nil {
		return 0, err
	}
	if rows, _ := appended.RowsAffected(); rows > 0 { // this driver always knows
		return appended.LastInsertId()
	}
	if err := scanFirst(s, []any{&slot}, `SELECT min(slot) FROM free_slots`); err != nil {
		return 0, err
	}
	return slot, errors.Join(
		s.exec(`DELETE FROM free_slots WHERE slot = ?`, slot),
		s.exec(`UPDATE slots SET key = ? WHERE seq = ?`, wrapped, slot),
	)
}

// freeSlot has a trigger overwrite the key with zeros.
func (s *sqliteSession) freeSlot(slot int64) error {
	return s.exec(`INSERT INTO free_slots (slot) VALUES (?)`, slot)
}

func (s *sqliteSession) version() (version int, err error) {
	err = scanFirst(s, []any{&version}, "PRAGMA user_version")
	return version, err
}

func (s *sqliteSession) bytes() (size int64, err error) {
	err = scanFirst(s, []any{&size}, `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`)
	return size, err
}

func (*sqliteSession) nodes() ([]Node, error) { return nil, nil }

func (s *sqliteSession) close() error {
	var err error
	for _, stmt := range s.statements {
		err = errors.Join(err, stmt.Close())
	}
	return errors.Join(err, s.conn.Close())
}
