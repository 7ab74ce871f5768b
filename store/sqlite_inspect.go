package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"
)

// FileInspection is an Inspection of an SQLite file.
type FileInspection struct {
	Inspection
	file *sqliteSession
}

// InspectFile is Inspect for the file in dir.
func InspectFile(ctx context.Context, dir string, fn func(*FileInspection) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return withFile(dir, func(s *sqliteSession) error {
		return fn(&FileInspection{Inspection{keylessTx(s)}, s})
	})
}

// withFile gives fn a connection of its own to the file in dir, which must exist.
func withFile(dir string, fn func(*sqliteSession) error) (err error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return err
	}
	s, err := openSQLiteSession(path, "SELECT count(*) FROM sqlite_schema")
	if err != nil {
		return classify(err)
	}
	defer func() { err = errors.Join(err, s.close()) }()
	return classify(fn(s))
}

// Check reads every page and index, and returns ErrDamaged if they do not agree.
func (in *FileInspection) Check(ctx context.Context) error {
	version, err := in.file.version()
	if err != nil || version == 0 {
		return cmp.Or(err, fmt.Errorf("%w: it is empty", ErrDamaged)) // which SQLite would call sound
	}
	var verdict string
	err = in.file.queryUntil(ctx, func(scan scanFunc) (bool, error) { return false, scan(&verdict) }, "PRAGMA integrity_check(1)")
	if err != nil || verdict == "ok" {
		return classify(err)
	}
	return fmt.Errorf("%w: %s", ErrDamaged, strings.ReplaceAll(verdict, "\n", " "))
}

// AtOneMoment runs fn within one read. Writes go on meanwhile, but the WAL keeps them all until it ends.
func (in *FileInspection) AtOneMoment(fn func() error) error {
	in.awaitShortLog()
	if err := in.file.beginRead(); err != nil {
		return err
	}
	defer in.file.endRead()
	return fn()
}

// awaitShortLog gives a server a second to begin its WAL anew, so that one long read does not add to what another left.
func (in *FileInspection) awaitShortLog() {
	for began := time.Now(); time.Since(began) < time.Second; time.Sleep(readersPatience) {
		if state, err := logStateOf(in.file); err != nil || state.pages <= logPages {
			return
		}
	}
}

// WritePages writes the database as a file of its Bytes that needs no WAL. It copies whole pages, with whatever lies unused in them.
func (in *FileInspection) WritePages(w io.Writer) error {
	var page []byte
	return in.file.query(func(scan scanFunc) (bool, error) {
		if err := scan(&page); err != nil {
			return false, err
		}
		_, err := w.Write(page)
		return true, err
	}, `SELECT data FROM sqlite_dbpage ORDER BY pgno`)
}
