package store

import (
	"database/sql"
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

var (
	// ErrNotFound is for a row that does not exist.
	ErrNotFound = sql.ErrNoRows
	// ErrUnavailable is for a failure that may pass: a full disk, a lock held too long.
	ErrUnavailable = errors.New("the database is unavailable")
	// ErrNewer is for a database that a later release has migrated.
	ErrNewer = errors.New("the database was written by a newer release of Sayso; upgrade this program to open it")
	// ErrWrongSecret is for a database that was made with another Secret.
	ErrWrongSecret = errors.New("the database is encrypted under another secret")
	// ErrDamaged is for a file that is no sound database.
	ErrDamaged = errors.New("the database is damaged")
)

// IgnoreMissing returns err, unless that says that a row does not exist.
func IgnoreMissing(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// Locked reports whether a write failed because another process held the lock for too long. That one may yet commit.
func Locked(err error) bool { return code(err) == sqlite3.SQLITE_BUSY }

func classify(err error) error {
	if errors.Is(err, ErrUnavailable) || errors.Is(err, ErrDamaged) {
		return err
	}
	switch code(err) {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY:
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return err
}

// code returns SQLite's primary result code, or 0.
func code(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}
