package store

import (
	"crypto/cipher"
	"database/sql"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// sealedColumns end the SELECT of a sealedRecord.
const sealedColumns = `CASE WHEN slot IS NOT NULL THEN (SELECT key FROM slots WHERE slots.seq = slot) END AS key, sealed`

// sealedRecord is a record of which some values are stored encrypted.
type sealedRecord interface{ secrets() secrets }

// secrets are the values of a row that are encrypted together, as its column sealed.
type secrets struct {
	// row is authenticated with them, so that they open in no other row.
	row []byte
	// values are each a *string or a *[]byte. Their order is the stored format: a new one goes last, and is empty in older rows.
	values []any
}

// rowName names a row by its table, and columns that never change.
func rowName(table string, identity ...any) []byte {
	return fmt.Appendln([]byte(table+" "), identity...)
}

// execSealed runs an INSERT that always writes one row, and whose first two parameters are that row's slot and sealed.
func (tx *Tx) execSealed(s secrets, query string, args ...any) error {
	slot, sealed, err := tx.sealAnew(s)
	if err != nil {
		return err
	}
	return tx.exec(query, append([]any{slot, sealed}, args...)...)
}

// insertSealed is execSealed for a table that has a seq, and returns the new row's.
func (tx *Tx) insertSealed(s secrets, query string, args ...any) (seq int64, err error) {
	slot, sealed, err := tx.sealAnew(s)
	if err != nil {
		return 0, err
	}
	return tx.insert(query, append([]any{slot, sealed}, args...)...)
}

// updateSealed is execSealed for a statement that may write no row.
func (tx *Tx) updateSealed(s secrets, query string, args ...any) error {
	slot, sealed, err := tx.sealAnew(s)
	if err != nil {
		return err
	}
	rows, err := tx.count(query, append([]any{slot, sealed}, args...)...)
	if err != nil || rows > 0 || !slot.Valid {
		return err
	}
	return tx.conn.freeSlot(slot.V)
}

// sealAnew takes a new key for every write, or copies of the earlier ciphertext would stay readable. Empty secrets need none.
func (tx *Tx) sealAnew(s secrets) (slot sql.Null[int64], sealed []byte, err error) {
	if s.empty() {
		return slot, nil, nil
	}
	taken, key, err := tx.takeSlot()
	if err != nil {
		return slot, nil, err
	}
	return sql.Null[int64]{V: taken, Valid: true}, s.seal(key), nil
}

// open sets the values from a row's sealedColumns.
func (k *masterKeys) open(s secrets, wrapped, sealed []byte) error {
	key, err := k.unwrap(wrapped)
	if err != nil {
		return err
	}
	packed, err := decrypt(key, s.row, sealed)
	if err != nil {
		return err
	}
	return s.unpack(packed)
}

func decrypt(key cipher.AEAD, row, sealed []byte) ([]byte, error) {
	plain, err := key.Open(nil, nil, sealed, row)
	if err != nil {
		table, _, _ := strings.Cut(string(row), " ")
		return nil, fmt.Errorf("%w: a row of %s does not decrypt", ErrDamaged, table)
	}
	return plain, nil
}

func (s secrets) seal(key cipher.AEAD) []byte { return key.Seal(nil, nil, s.pack(), s.row) }

func (s secrets) empty() bool {
	return !slices.ContainsFunc(s.values, func(v any) bool { return textOf(v) != "" })
}

// paddedTo keeps a ciphertext's length from telling true from false.
const paddedTo = 32

// pack writes each value after its length, and pads them with zeros, which read as further empty values.
func (s secrets) pack() []byte {
	var packed []byte
	for _, v := range s.values {
		text := textOf(v)
		packed = binary.AppendUvarint(packed, uint64(len(text)))
		packed = append(packed, text...)
	}
	return append(packed, make([]byte, paddedTo-1-(len(packed)-1)%paddedTo)...)
}

func (s secrets) unpack(packed []byte) error {
	for _, v := range s.values {
		if len(packed) == 0 {
			break
		}
		length, width := binary.Uvarint(packed)
		if width <= 0 || length > uint64(len(packed[width:])) {
			return fmt.Errorf("%w: a sealed value is cut short", ErrDamaged)
		}
		packed = packed[width:]
		setText(v, packed[:length])
		packed = packed[length:]
	}
	return nil
}

func textOf(value any) string {
	switch v := value.(type) {
	case *string:
		return *v
	case *[]byte:
		return string(*v)
	}
	panic(fmt.Sprintf("a %T cannot be sealed", value))
}

func setText(value any, text []byte) {
	switch v := value.(type) {
	case *string:
		*v = string(text)
	case *[]byte:
		*v = append([]byte(nil), text...) // nil if it is empty
	}
}
