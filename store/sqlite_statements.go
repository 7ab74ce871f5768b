package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"

	"sayso/store/sqlvalue"
)

// A session uses the driver without database/sql. It has one user at a time and keeps its own statements,
// so that package's locks and bookkeeping would only add to the time of each.

// sqliteStatement is what the driver's Prepare returns.
type sqliteStatement interface {
	driver.StmtExecContext
	driver.StmtQueryContext
	io.Closer
}

func (s *sqliteSession) prepare(query string) (sqliteStatement, error) {
	stmt, err := s.conn.Prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.(sqliteStatement), nil
}

// kept returns a statement that is prepared only once.
func (s *sqliteSession) kept(query string) (sqliteStatement, error) {
	if stmt := s.statements[query]; stmt != nil {
		return stmt, nil
	}
	stmt, err := s.prepare(query)
	if err == nil {
		s.statements[query] = stmt
	}
	return stmt, err
}

// forDriver returns a query and its arguments as the driver takes them.
func (s *sqliteSession) forDriver(query string, args []any) (stmt sqliteStatement, values []driver.NamedValue, err error) {
	values = make([]driver.NamedValue, len(args))
	for i, arg := range args {
		values[i].Ordinal = i + 1
		values[i].Value, err = driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return nil, nil, err
		}
	}
	stmt, err = s.kept(query)
	return stmt, values, err
}

func (s *sqliteSession) run(query string, args ...any) (driver.Result, error) {
	stmt, values, err := s.forDriver(query, args)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(context.Background(), values)
}

// script runs statements that are not worth keeping prepared.
func (s *sqliteSession) script(statements string) error {
	return s.scriptUntil(context.Background(), statements)
}

// scriptUntil is script for long work, which ends when ctx does.
func (s *sqliteSession) scriptUntil(ctx context.Context, statements string) error {
	stmt, err := s.prepare(statements)
	if err != nil {
		return err
	}
	_, err = stmt.ExecContext(ctx, nil)
	return errors.Join(err, stmt.Close())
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
	return s.queryUntil(context.Background(), visit, query, args...)
}

// queryUntil is query for long work, which ends when ctx does.
func (s *sqliteSession) queryUntil(ctx context.Context, visit func(scanFunc) (bool, error), query string, args ...any) (err error) {
	stmt, values, err := s.forDriver(query, args)
	if err != nil {
		return err
	}
	rows, err := stmt.QueryContext(ctx, values)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, rows.Close()) }()
	row := sqliteRow{rows.Columns(), make([]driver.Value, len(rows.Columns()))}
	for {
		err := rows.Next(row.values)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		more, err := visit(row.scan)
		if err != nil || !more {
			return err
		}
	}
}

type sqliteRow struct {
	columns []string
	values  []driver.Value
}

func (r sqliteRow) scan(targets ...any) error {
	if len(targets) != len(r.values) {
		return fmt.Errorf("%d columns are read into %d values", len(r.values), len(targets))
	}
	for i, value := range r.values {
		if err := sqlvalue.Assign(targets[i], value); err != nil {
			return fmt.Errorf("column %s: %w", r.columns[i], err)
		}
	}
	return nil
}
