package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// sqliteSession is one connection to the file, with its statements prepared once.
type sqliteSession struct {
	sql        *sql.Conn
	statements map[string]*sql.Stmt
}

func openSQLiteSession(pool *sql.DB, setUp string) (*sqliteSession, error) {
	c, err := pool.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	s := &sqliteSession{sql: c, statements: map[string]*sql.Stmt{}}
	if err := s.script(setUp); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return s, nil
}

func (s *sqliteSession) prepare(query string) (*sql.Stmt, error) {
	if stmt := s.statements[query]; stmt != nil {
		return stmt, nil
	}
	stmt, err := s.sql.PrepareContext(context.Background(), query)
	if err == nil {
		s.statements[query] = stmt
	}
	return stmt, err
}

func (s *sqliteSession) run(query string, args ...any) (sql.Result, error) {
	stmt, err := s.prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(context.Background(), args...)
}

// script runs statements that are not worth keeping prepared.
func (s *sqliteSession) script(statements string) error {
	_, err := s.sql.ExecContext(context.Background(), statements)
	return err
}

func (s *sqliteSession) exec(query string, args ...any) error {
	_, err := s.run(query, args...)
	return err
}

func (s *sqliteSession) insert(query string, args ...any) (int64, error) {
	result, err := s.run(query, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func (s *sqliteSession) count(query string, args ...any) (int64, error) {
	result, err := s.run(query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (*sqliteSession) expect(string, ...any) {}

func (s *sqliteSession) query(visit func(scanFunc) (bool, error), query string, args ...any) error {
	stmt, err := s.prepare(query)
	if err != nil {
		return err
	}
	rows, err := stmt.QueryContext(context.Background(), args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for more := true; more && rows.Next(); {
		more, err = visit(rows.Scan)
		if err != nil {
			return err
		}
	}
	return errors.Join(rows.Err(), rows.Close())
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
	return errors.Join(err, s.sql.Close())
}
