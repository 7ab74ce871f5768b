package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"
)

// Inspection is a database as it was found. It is neither created nor migrated, so
// a newer program can look at, or copy, what an older one is still serving.
type Inspection struct{ *Tx }

// Inspect runs fn on the database in dir. Each statement is a read of its own.
func Inspect(ctx context.Context, dir string, fn func(*Inspection) error) (err error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err = errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	pool, err := openPool(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pool.Close()) }()
	c, err := openConn(pool, "SELECT count(*) FROM sqlite_schema")
	if err != nil {
		return classify(err)
	}
	defer func() { err = errors.Join(err, c.close()) }()
	return classify(fn(&Inspection{&Tx{conn: c}}))
}

// Outdated reports whether opening the database would migrate it. It returns ErrNewer if it could not be opened.
func (in *Inspection) Outdated() (bool, error) {
	pending, err := pendingMigrations(in.Tx)
	return len(pending) > 0, err
}

// Check reads every page and index, and returns ErrDamaged if they do not agree.
func (in *Inspection) Check(ctx context.Context) error {
	if version, err := value[int](in.Tx, "PRAGMA user_version"); err != nil || version == 0 {
		return cmp.Or(err, fmt.Errorf("%w: it is empty", ErrDamaged)) // which SQLite would call sound
	}
	var verdict string
	if err := in.conn.sql.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return classify(err)
	}
	return fmt.Errorf("%w: %s", ErrDamaged, strings.ReplaceAll(verdict, "\n", " "))
}

// AtOneMoment runs fn within one read. Writes go on meanwhile, but the WAL keeps them all until it ends.
func (in *Inspection) AtOneMoment(fn func() error) error {
	in.awaitShortLog()
	if err := in.exec("BEGIN"); err != nil {
		return err
	}
	return errors.Join(fn(), in.exec("ROLLBACK"))
}

// awaitShortLog gives a server a second to begin its WAL anew, so that one long read does not add to what another left.
func (in *Inspection) awaitShortLog() {
	for began := time.Now(); time.Since(began) < time.Second; time.Sleep(readersPatience) {
		if state, err := in.logState(); err != nil || state.pages <= logPages {
			return
		}
	}
}

// Bytes returns the database's size, which is how much WritePages writes.
func (tx *Tx) Bytes() (int64, error) {
	return value[int64](tx, `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`)
}

// WritePages writes the database as a file that needs no WAL. It copies whole pages, with whatever lies unused in them.
func (in *Inspection) WritePages(w io.Writer) error {
	rows, err := in.conn.sql.QueryContext(context.Background(), `SELECT data FROM sqlite_dbpage ORDER BY pgno`)
	if err != nil {
		return err
	}
	defer rows.Close()
	var page sql.RawBytes
	for rows.Next() {
		if err := rows.Scan(&page); err != nil {
			return err
		}
		if _, err := w.Write(page); err != nil {
			return err
		}
	}
	return rows.Err()
}
