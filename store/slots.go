package store

import (
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
)

// Each sealed row has a random key of its own, which is kept, wrapped, in a slot. When the row goes or takes
// another slot, a trigger overwrites the old one with zeros, and from then on no copy of its ciphertext can be read.
//
// That holds only while SQLite never copies a key. It moves rows between pages when one is deleted,
// inserted in the middle or changes size, so slots are all of one size, and are only appended or overwritten.

// takeSlot stores a new key, in a free slot if there is one.
func (tx *Tx) takeSlot() (slot int64, key cipher.AEAD, err error) {
	random := make([]byte, keyBytes)
	_, _ = rand.Read(random) // never fails
	key, err = newAEAD(random)
	if err != nil {
		return 0, nil, err
	}
	wrapped := tx.conn.master.wrapping.Seal(nil, nil, random, nil)

	appended, err := tx.run(`INSERT INTO slots (key) SELECT ? WHERE (SELECT min(slot) FROM free_slots) IS NULL`, wrapped)
	if err != nil {
		return 0, nil, err
	}
	if wroteAny(appended) {
		slot, err = appended.LastInsertId()
		return slot, key, err
	}
	slot, err = value[int64](tx, `SELECT min(slot) FROM free_slots`)
	if err != nil {
		return 0, nil, err
	}
	return slot, key, errors.Join(
		tx.exec(`DELETE FROM free_slots WHERE slot = ?`, slot),
		tx.exec(`UPDATE slots SET key = ? WHERE seq = ?`, wrapped, slot),
	)
}

// freeSlot destroys the key in a slot that no row has taken.
func (tx *Tx) freeSlot(slot int64) error {
	return tx.exec(`INSERT INTO free_slots (slot) VALUES (?)`, slot)
}

// unwrap returns the key that a slot holds.
func (k *masterKeys) unwrap(wrapped []byte) (cipher.AEAD, error) {
	key, err := k.wrapping.Open(nil, nil, wrapped, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: a row has lost its key", ErrDamaged)
	}
	return newAEAD(key)
}
