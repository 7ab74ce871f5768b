package store

import (
	"context"
	"fmt"
)

// upgrade brings the tables up to date in one transaction. Nodes of an earlier release write nothing from then on.
func (s *postgresSession) upgrade(ctx context.Context, secret Secret) error {
	pending, recorded, err := s.examine(secret)
	if err != nil || len(pending) == 0 && recorded {
		return err
	}
	defer s.conn.Rollback()
	if err := s.beginPatiently(ctx); err != nil {
		return err
	}
	pending, _, err = s.examine(secret) // another node may have been first
	if err != nil {
		return err
	}
	if err := s.migrate(ctx, pending); err != nil {
		return fmt.Errorf("the migration failed, so the data is as it was: %w", err)
	}
	if err := s.exec(`UPDATE site SET fingerprint = ?`, secret.Fingerprint); err != nil {
		return err
	}
	return s.conn.Commit()
}

// examine also reports whether the database has the secret's fingerprint yet.
func (s *postgresSession) examine(secret Secret) (pending []migration, recorded bool, err error) {
	pending, err = pendingMigrations(s, postgresMigrations)
	if err != nil {
		return nil, false, err
	}
	recorded, err = keylessTx(s).checkSecret(secret)
	return pending, recorded, err
}

// beginPatiently waits for as long as it takes, since the lock may be held by another process that is migrating or restoring.
func (s *postgresSession) beginPatiently(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := s.begin(); err != nil {
			return err
		}
		err := s.conn.Flush()
		if !hasPostgresCode(err, lockNotAvailable) {
			return err
		}
		s.conn.Rollback()
	}
	return ctx.Err()
}

func (s *postgresSession) migrate(ctx context.Context, pending []migration) error {
	const insufficientPrivilege = "42501"
	for _, m := range pending {
		err := s.conn.Script(ctx, fmt.Sprintf("%s\nUPDATE data_format SET version = %d", m.script(), m.version))
		if hasPostgresCode(err, insufficientPrivilege) {
			return fmt.Errorf("%w: connect as the user who owns the database and its tables", err)
		}
		if err != nil {
			return fmt.Errorf("step %d: %w", m.version, err)
		}
	}
	return nil
}
