package store

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
)

// Shrink rewrites the file without its free pages. It needs room for two copies of what is in use, and all writes wait for it.
func (db *DB) Shrink(ctx context.Context) error {
	return classify(db.writer.alone(ctx, func(tx *Tx) error {
		err := tx.withTempFiles(db.path, func() error {
			_, err := tx.conn.sql.ExecContext(ctx, "VACUUM")
			return err
		})
		if err != nil {
			return err
		}
		return tx.emptyLog()
	}))
}

// withTempFiles is for work whose temporary data is too large for memory. That is as private as the database, so it goes beside it.
func (tx *Tx) withTempFiles(database string, work func() error) error {
	beside := strings.ReplaceAll(filepath.Dir(database), "'", "''")
	if err := tx.script("PRAGMA temp_store = FILE; PRAGMA temp_store_directory = '" + beside + "'"); err != nil {
		return err
	}
	return errors.Join(work(), tx.script("PRAGMA temp_store = MEMORY; PRAGMA temp_store_directory = ''"))
}
