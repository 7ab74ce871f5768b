package store

import (
	"context"
	"strings"
)

// scrubKeys writes the table of keys anew, since a plain VACUUM leaves many deleted rows in the file.
// It waits only briefly for its lock, because every read of a sealed row queues up behind it meanwhile.
func (e *postgresEngine) scrubKeys(ctx context.Context) error {
	s := e.server.session("SET lock_timeout = '250ms'")
	defer s.conn.Close()
	err := s.conn.Script(ctx, "VACUUM FULL slots")
	if hasPostgresCode(err, lockNotAvailable) {
		return ErrLogInUse
	}
	return err
}

func (e *postgresEngine) shrink(ctx context.Context) error {
	s := e.server.session("")
	defer s.conn.Close()
	tables, err := s.tables()
	if err != nil {
		return err
	}
	return s.conn.Script(ctx, "VACUUM FULL "+strings.Join(tables, ", "))
}

// tables returns the names of those in Sayso's schema, in the order that they were made.
func (s *postgresSession) tables() ([]string, error) {
	var names string
	err := scanFirst(s, []any{&names}, `SELECT coalesce(string_agg(quote_ident(relname), ' ' ORDER BY oid), '') `+ownTables)
	return strings.Fields(names), err
}
