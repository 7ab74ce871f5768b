package store

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
)

const keyBytes = 32 // AES-256

// Secret is what a database is encrypted under.
type Secret struct {
	Key []byte
	// Fingerprint is stored in the clear, to tell this secret from others.
	Fingerprint []byte
}

// masterKeys are those that a Secret gives.
type masterKeys struct {
	wrapping cipher.AEAD // encrypts the rows' keys
	lookup   []byte
}

func (s Secret) masterKeys() (*masterKeys, error) {
	if len(s.Key) < keyBytes {
		return nil, errors.New("the store's secret is too short")
	}
	wrapping, wrappingErr := hkdf.Expand(sha256.New, s.Key, "wrapping", keyBytes)
	lookup, lookupErr := hkdf.Expand(sha256.New, s.Key, "lookup", keyBytes)
	if err := errors.Join(wrappingErr, lookupErr); err != nil {
		return nil, err
	}
	aead, err := newAEAD(wrapping)
	return &masterKeys{wrapping: aead, lookup: lookup}, err
}

func newAEAD(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// lookupHash stands in an index for a value that could be guessed. It is nil for an empty one.
func (k *masterKeys) lookupHash(value []byte) []byte {
	if len(value) == 0 {
		return nil
	}
	mac := hmac.New(sha256.New, k.lookup)
	mac.Write(value)
	return mac.Sum(nil)[:16]
}

// checkSecret returns ErrWrongSecret if the database has another's fingerprint, and reports whether it has one at all.
func (tx *Tx) checkSecret(s Secret) (recorded bool, err error) {
	version, err := tx.conn.version()
	if err != nil || version == 0 {
		return false, err
	}
	fingerprint, err := tx.Fingerprint()
	if err != nil || fingerprint == nil {
		return false, err
	}
	if !bytes.Equal(fingerprint, s.Fingerprint) {
		return true, ErrWrongSecret
	}
	return true, nil
}
