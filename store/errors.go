package store

import (
	"database/sql"
	"errors"
	"fmt"
)

var (
	// ErrNotFound is for a row that does not exist.
	ErrNotFound = sql.ErrNoRows
	// ErrUnavailable is for a failure that may pass: a full disk, a lock held too long, a server that is away.
	ErrUnavailable = errors.New("the database is unavailable")
	// ErrUncertain is the one ErrUnavailable after which a write may have been kept: its commit was sent, and no reply came.
	ErrUncertain = fmt.Errorf("%w, and has not said whether it kept a write", ErrUnavailable)
	// ErrLogInUse is for deleted keys that cannot be removed yet.
	ErrLogInUse = fmt.Errorf("%w: a long read, such as a backup's, still holds on to deleted keys", ErrUnavailable)
	// ErrNewer is for a database that a later release has migrated.
	ErrNewer = errors.New("the database was written by a newer release of Sayso; upgrade this program to open it")
	// ErrWrongSecret is for a database that was made with another Secret.
	ErrWrongSecret = errors.New("the database is encrypted under another secret")
	// ErrDamaged is for a file that is no sound database.
	ErrDamaged = errors.New("the database is damaged")
	// ErrEmpty is for a PostgreSQL database that has none of Sayso's tables.
	ErrEmpty = errors.New("the database has no tables of Sayso's")

	errClosed   = fmt.Errorf("%w: it is closed", ErrUnavailable)
	errOutdated = fmt.Errorf("%w: %w", ErrUnavailable, ErrNewer)
)

// IgnoreMissing returns err, unless that says that a row does not exist.
func IgnoreMissing(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// OthersMayWrite reports whether a write failed in a way that need not stop other processes:
// one held the lock for too long and may yet commit, or this one could not reach the server, or lost its reply.
func OthersMayWrite(err error) bool {
	return isSQLiteBusy(err) || isPostgresOutOfReach(err) || errors.Is(err, ErrUncertain)
}

// classify wraps a driver's error in the one of this package that it amounts to.
func classify(err error) error {
	switch {
	case err == nil, errors.Is(err, ErrUnavailable), errors.Is(err, ErrDamaged):
		return err
	case isSQLiteDamage(err), isPostgresDamage(err):
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	case OthersMayWrite(err), isSQLiteDiskFault(err), isPostgresOverloaded(err):
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return err
}
