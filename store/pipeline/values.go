package pipeline

import (
	"bytes"
	"database/sql/driver"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"sayso/store/sqlvalue"
)

// Values are whole numbers, truth values, text or bytes. pgtype's codecs for all other types would add megabytes to the binary.

var binaryFormat = []int16{pgtype.BinaryFormatCode}

// signature is what a statement is prepared for. Its parameters have the types of their Go values,
// since the server would take the one in nullif($1, 0) for 32 bits, and refuse one that is unused.
type signature struct {
	sql   string
	types string // one byte for each
}

type statement struct {
	signature
	values  [][]byte
	attempt *attempt // nil outside any
	answer  *Result  // nil unless it is expected
}

func command(sql string, of *attempt) statement {
	return statement{signature: signature{sql: sql}, attempt: of}
}

func newStatement(sql string, args []any, of *attempt) (statement, error) {
	types, values := make([]byte, len(args)), make([][]byte, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return statement{}, err
		}
		types[i], values[i], err = encode(value)
		if err != nil {
			return statement{}, err
		}
	}
	return statement{signature: signature{sql, string(types)}, values: values, attempt: of}, nil
}

func (s statement) typeIDs() []uint32 {
	ids := make([]uint32, len(s.types))
	for i := range ids {
		ids[i] = uint32(s.types[i])
	}
	return ids
}

func (s statement) size() (bytes int) {
	for _, value := range s.values {
		bytes += len(value)
	}
	return bytes
}

// encode takes a nil for a number that is NULL, and a nil []byte for bytes that are.
func encode(value driver.Value) (typeID byte, encoded []byte, err error) {
	switch v := value.(type) {
	case nil:
		return pgtype.Int8OID, nil, nil
	case int64:
		encoded, err = binary.Append(nil, binary.BigEndian, v)
		return pgtype.Int8OID, encoded, err
	case bool:
		encoded, err = binary.Append(nil, binary.BigEndian, v)
		return pgtype.BoolOID, encoded, err
	case string: // the server refuses a NUL, and what is not UTF-8
		return pgtype.TextOID, []byte(strings.ToValidUTF8(strings.ReplaceAll(v, "\x00", "\ufffd"), "\ufffd")), nil
	case []byte:
		return pgtype.ByteaOID, bytes.Clone(v), nil // the caller may change it while it is held back
	}
	return 0, nil, fmt.Errorf("a %T cannot be sent", value)
}

func decode(typeID uint32, encoded []byte) (driver.Value, error) {
	switch {
	case encoded == nil:
		return nil, nil
	case typeID == pgtype.Int8OID:
		return int64(binary.BigEndian.Uint64(encoded)), nil //nolint:gosec // these bits are signed
	case typeID == pgtype.Int4OID:
		return int64(int32(binary.BigEndian.Uint32(encoded))), nil //nolint:gosec // likewise
	case typeID == pgtype.BoolOID:
		return encoded[0] != 0, nil
	case typeID == pgtype.TextOID, typeID == pgtype.NameOID:
		return string(encoded), nil
	case typeID == pgtype.ByteaOID:
		return encoded, nil
	}
	return nil, fmt.Errorf("a column of type %d cannot be read", typeID)
}

// Result is what a statement came to.
type Result struct{ result *pgconn.Result }

// Changed returns how many rows it changed.
func (r Result) Changed() int64 { return r.result.CommandTag.RowsAffected() }

// Rows returns its rows.
func (r Result) Rows() []Row {
	rows := make([]Row, len(r.result.Rows))
	for i, values := range r.result.Rows {
		rows[i] = Row{r.result.FieldDescriptions, values}
	}
	return rows
}

// Row is one row of a result.
type Row struct {
	columns []pgconn.FieldDescription
	values  [][]byte
}

// Scan copies the row's values to where targets point, as that of sql.Rows does.
func (r Row) Scan(targets ...any) error {
	if len(targets) != len(r.values) {
		return fmt.Errorf("%d columns are read into %d values", len(r.values), len(targets))
	}
	for i, column := range r.columns {
		value, err := decode(column.DataTypeOID, r.values[i])
		if err == nil {
			err = sqlvalue.Assign(targets[i], value)
		}
		if err != nil {
			return fmt.Errorf("column %s: %w", column.Name, err)
		}
	}
	return nil
}
