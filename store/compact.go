package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// Compaction is how the file stands with what was deleted from it.
type Compaction struct {
	// Owed is true where something was deleted that may still be in the file.
	Owed  bool
	Last  time.Time
	Bytes int64

	deletions int64
}

func (c *Compaction) fields() []any {
	return []any{&c.Owed, (*millis)(&c.Last), &c.Bytes, &c.deletions}
}

// Compaction returns how the file stands.
func (tx *Tx) Compaction() (Compaction, error) {
	return one[Compaction](tx, `SELECT deletions > deletions_compacted, compacted_at,
		(SELECT page_count * page_size FROM pragma_page_count, pragma_page_size), deletions FROM site`)
}

// erase runs a statement that deletes personal data, and notes that a compaction is owed.
func (tx *Tx) erase(query string, args ...any) error {
	if err := tx.exec(query, args...); err != nil {
		return err
	}
	return tx.oweCompaction()
}

// eraseAny is erase for a statement that may delete nothing, and then owes no compaction. It returns how many rows it changed.
func (tx *Tx) eraseAny(query string, args ...any) (int64, error) {
	n, err := tx.count(query, args...)
	if err != nil || n == 0 {
		return 0, err
	}
	return n, tx.oweCompaction()
}

func (tx *Tx) oweCompaction() error {
	tx.touch(DeadlinesTopic())
	return tx.exec(`UPDATE site SET deletions = deletions + 1`)
}

// UrgeCompaction makes a compaction due at once.
func (tx *Tx) UrgeCompaction() error {
	tx.touch(DeadlinesTopic())
	return tx.exec(`UPDATE site SET deletions = deletions + 1, compacted_at = NULL`)
}

// Compact rewrites the files without what was deleted. secure_delete alone
// leaves copies of rows that were ever updated. Writes queue meanwhile.
func (db *DB) Compact(ctx context.Context, now time.Time) error {
	return classify(db.writer.alone(ctx, func(tx *Tx) error {
		// A backup's read would thwart it at the end, so find that out before all the work. It shows only if the log holds a write.
		if err := tx.exec(`UPDATE site SET deletions = deletions + 1`); err != nil {
			return err
		}
		before, err := tx.Compaction()
		if err := cmp.Or(err, tx.emptyLog(time.Second)); err != nil {
			return err
		}
		// The copy is as large and as private as the database, so it goes beside it.
		beside := strings.ReplaceAll(filepath.Dir(db.path), "'", "''")
		_, err = tx.conn.sql.ExecContext(context.Background(), "PRAGMA temp_store = FILE; PRAGMA temp_store_directory = '"+beside+"'; VACUUM")
		if _, reset := tx.conn.sql.ExecContext(context.Background(), "PRAGMA temp_store = MEMORY"); err != nil || reset != nil {
			return cmp.Or(err, reset)
		}
		if err := tx.emptyLog(busyTimeout); err != nil {
			return err
		}
		tx.touch(DeadlinesTopic())
		return tx.exec(`UPDATE site SET deletions_compacted = ?, compacted_at = ?`, before.deletions, millis(now))
	}))
}

// emptyLog moves the WAL into the database, once the reads that use it have ended.
func (tx *Tx) emptyLog(patience time.Duration) (err error) {
	wait := func(d time.Duration) error {
		_, err := tx.conn.sql.ExecContext(context.Background(), fmt.Sprint("PRAGMA busy_timeout = ", d.Milliseconds()))
		return err
	}
	if err := wait(patience); err != nil {
		return err
	}
	var blocked, frames, moved int // a blocked checkpoint says so in its row, not by an error
	if err = tx.scan([]any{&blocked, &frames, &moved}, "PRAGMA wal_checkpoint(TRUNCATE)"); err == nil && blocked != 0 {
		err = fmt.Errorf("%w: a long read, such as a backup's, puts off the compaction", ErrUnavailable)
	}
	return errors.Join(err, wait(busyTimeout))
}
