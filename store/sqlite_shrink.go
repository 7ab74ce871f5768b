package store

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
)

func (e *sqliteEngine) shrink(ctx context.Context) error {
	return e.inLogTurn(ctx, func() error {
		return e.db.writer.alone(ctx, func() error { return e.writing.vacuum(ctx, e.path) })
	})
}

func (s *sqliteSession) vacuum(ctx context.Context, database string) error {
	err := s.withTempFiles(database, func() error { return s.scriptUntil(ctx, "VACUUM") })
	if err != nil {
		return err
	}
	return s.emptyLog()
}

// withTempFiles is for work whose temporary data is too large for memory. That is as private as the database, so it goes beside it.
func (s *sqliteSession) withTempFiles(database string, work func() error) error {
	beside := strings.ReplaceAll(filepath.Dir(database), "'", "''")
	if err := s.script("PRAGMA temp_store = FILE; PRAGMA temp_store_directory = '" + beside + "'"); err != nil {
		return err
	}
	return errors.Join(work(), s.script("PRAGMA temp_store = MEMORY; PRAGMA temp_store_directory = ''"))
}
