package store

import (
	"crypto/cipher"
	"crypto/rand"
	"fmt"
)

// Each sealed row has a random key of its own, which is kept, wrapped, in a slot. When the row goes or
// takes another slot, a trigger destroys the old key, and without that no copy of its ciphertext can be read.

// takeSlot stores a new key.
func (tx *Tx) takeSlot() (slot int64, key cipher.AEAD, err error) {
	random := make([]byte, keyBytes)
	_, _ = rand.Read(random) // never fails
	key, err = newAEAD(random)
	if err != nil {
		return 0, nil, err
	}
	slot, err = tx.conn.fillSlot(tx.conn.master.wrapping.Seal(nil, nil, random, nil))
	return slot, key, err
}

// unwrap returns the key that a slot holds.
func (k *masterKeys) unwrap(wrapped []byte) (cipher.AEAD, error) {
	key, err := k.wrapping.Open(nil, nil, wrapped, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: a row has lost its key", ErrDamaged)
	}
	return newAEAD(key)
}
