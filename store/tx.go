package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"
)

// conn is one connection, with its statements prepared once. They run without
// a caller's context: interrupting one would roll back everyone in its group.
type conn struct {
	sql        *sql.Conn
	statements map[string]*sql.Stmt
	master     *masterKeys // nil in an Inspection, which reads no sealed row
	known      knownRows
}

func openConn(pool *sql.DB, setUp string) (*conn, error) {
	c, err := pool.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	if _, err := c.ExecContext(context.Background(), setUp); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return &conn{sql: c, statements: map[string]*sql.Stmt{}}, nil
}

func (c *conn) prepare(query string) (*sql.Stmt, error) {
	if stmt := c.statements[query]; stmt != nil {
		return stmt, nil
	}
	stmt, err := c.sql.PrepareContext(context.Background(), query)
	if err == nil {
		c.statements[query] = stmt
	}
	return stmt, err
}

func (c *conn) close() error {
	var err error
	for _, stmt := range c.statements {
		err = errors.Join(err, stmt.Close())
	}
	return errors.Join(err, c.sql.Close())
}

// Tx is a transaction. Its methods are in the file of their table.
type Tx struct {
	conn    *conn
	changed []Topic
}

func (tx *Tx) run(query string, args ...any) (sql.Result, error) {
	stmt, err := tx.conn.prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(context.Background(), args...)
}

func (tx *Tx) exec(query string, args ...any) error {
	_, err := tx.run(query, args...)
	return err
}

// script runs statements that are not worth keeping prepared.
func (tx *Tx) script(statements string) error {
	_, err := tx.conn.sql.ExecContext(context.Background(), statements)
	return err
}

// insert runs an INSERT, and returns the new row's seq.
func (tx *Tx) insert(query string, args ...any) (int64, error) {
	result, err := tx.run(query, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// count runs a statement, and returns how many rows it changed.
func (tx *Tx) count(query string, args ...any) (int64, error) {
	result, err := tx.run(query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func wroteAny(result sql.Result) bool {
	rows, _ := result.RowsAffected() // this driver always knows
	return rows > 0
}

// record is a pointer to a struct that knows where its columns go.
type record[T any] interface {
	*T
	fields() []any
}

// scanRecord reads a row into a record, and decrypts it if it is a sealedRecord.
func scanRecord[T any, P record[T]](tx *Tx, row P, scan func(...any) error) error {
	record, isSealed := any(row).(sealedRecord)
	if !isSealed {
		return scan(row.fields()...)
	}
	var wrapped, sealed []byte
	if err := scan(append(row.fields(), &wrapped, &sealed)...); err != nil || sealed == nil {
		return err
	}
	return tx.conn.master.open(record.secrets(), wrapped, sealed)
}

// each calls visit for every row, until that returns false.
func each[T any, P record[T]](tx *Tx, visit func(T) bool, query string, args ...any) error {
	stmt, err := tx.conn.prepare(query)
	if err != nil {
		return err
	}
	rows, err := stmt.QueryContext(context.Background(), args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var row T
		if err := scanRecord(tx, P(&row), rows.Scan); err != nil {
			return err
		}
		if !visit(row) {
			break
		}
	}
	return rows.Err()
}

func all[T any, P record[T]](tx *Tx, query string, args ...any) ([]T, error) {
	var rows []T
	err := each[T, P](tx, func(row T) bool {
		rows = append(rows, row)
		return true
	}, query, args...)
	return rows, err
}

// one returns the first row, or ErrNotFound.
func one[T any, P record[T]](tx *Tx, query string, args ...any) (row T, err error) {
	err = scanRecord(tx, P(&row), func(fields ...any) error { return tx.scan(fields, query, args...) })
	return row, err
}

// value returns the one column of the first row, or ErrNotFound.
func value[T any](tx *Tx, query string, args ...any) (v T, err error) {
	err = tx.scan([]any{&v}, query, args...)
	return v, err
}

func (tx *Tx) scan(fields []any, query string, args ...any) error {
	stmt, err := tx.conn.prepare(query)
	if err != nil {
		return err
	}
	return stmt.QueryRowContext(context.Background(), args...).Scan(fields...)
}

// millis stores a time as milliseconds, and the zero time as NULL.
type millis time.Time

func (m millis) Value() (driver.Value, error) {
	if time.Time(m).IsZero() {
		return nil, nil
	}
	return time.Time(m).UnixMilli(), nil
}

func (m *millis) Scan(src any) error {
	switch n := src.(type) {
	case nil:
		*m = millis{}
	case int64:
		*m = millis(time.UnixMilli(n).UTC())
	default:
		return fmt.Errorf("a time is stored as %T", src)
	}
	return nil
}
