package store

import (
	"database/sql/driver"
	"fmt"
	"time"
)

// conn is a session with what its transactions share.
type conn struct {
	session
	master *masterKeys // nil in a keylessTx
	known  knownRows
}

// Tx is a transaction. Its methods are in the file of their table.
type Tx struct {
	conn    *conn
	changed []Topic
	seen    seenRows
	// withoutMessages is the seq of a request that it has found to have none, or 0.
	withoutMessages int64
}

// keylessTx returns a session's Tx for work that reads and writes no sealed value.
func keylessTx(s session) *Tx { return &Tx{conn: &conn{session: s}} }

// end has any later use panic. That would else run on a connection which another goroutine has by then.
func (tx *Tx) end() { tx.conn = nil }

// changing returns the session for a statement that changes rows.
func (tx *Tx) changing() session {
	tx.seen = seenRows{}
	return tx.conn.session
}

func (tx *Tx) exec(query string, args ...any) error { return tx.changing().exec(query, args...) }

func (tx *Tx) insert(query string, args ...any) (seq int64, err error) {
	return tx.changing().insert(query, args...)
}

func (tx *Tx) count(query string, args ...any) (changed int64, err error) {
	return tx.changing().count(query, args...)
}

// record is a pointer to a struct that knows where its columns go.
type record[T any] interface {
	*T
	fields() []any
}

// scanRecord reads a row into a record, and decrypts it if it is a sealedRecord.
func scanRecord[T any, P record[T]](tx *Tx, row P, scan scanFunc) error {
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

// each calls visit for every row, until that returns false. PostgreSQL sends them all regardless, so a query that may stop early needs eachPaged.
func each[T any, P record[T]](tx *Tx, visit func(T) bool, query string, args ...any) error {
	return tx.conn.query(func(scan scanFunc) (bool, error) {
		var row T
		if err := scanRecord(tx, P(&row), scan); err != nil {
			return false, err
		}
		return visit(row), nil
	}, query, args...)
}

// The LIMIT of a query for eachPaged grows from page to page, since a row may have a megabyte and its caller room for only one.
const (
	firstPageRows = 4
	pageRows      = 64
)

// eachPaged is each for rows that are read a page at a time. args returns the arguments of the page that follows a row, at first start.
func eachPaged[T any, P record[T]](tx *Tx, visit func(T) bool, query string, start T, args func(last T) []any) error {
	last := start
	for limit := firstPageRows; ; limit = min(4*limit, pageRows) {
		rows, more := 0, true
		err := each[T, P](tx, func(row T) bool {
			rows++
			last, more = row, visit(row)
			return more
		}, query, append(args(last), limit)...)
		if err != nil || !more || rows < limit {
			return err
		}
	}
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
	return scanFirst(tx.conn, fields, query, args...)
}

// scanFirst reads the first row into fields, or returns ErrNotFound.
func scanFirst(s session, fields []any, query string, args ...any) error {
	found := false
	err := s.query(func(scan scanFunc) (bool, error) {
		found = true
		return false, scan(fields...)
	}, query, args...)
	if err == nil && !found {
		return ErrNotFound
	}
	return err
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
