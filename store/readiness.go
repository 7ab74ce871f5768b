package store

import (
	"bytes"
	"crypto/rand"
)

// trialBytes is about what an answer writes, so that room for a trial is room for one.
const trialBytes = 64_000

// WriteTrial writes something of no meaning. It differs each time, since SQLite skips a page that would stay the same.
func (tx *Tx) WriteTrial() error {
	mark := []byte(rand.Text())
	return tx.exec(`INSERT INTO readiness (seq, filler) VALUES (1, ?) ON CONFLICT (seq) DO UPDATE SET filler = excluded.filler`,
		bytes.Repeat(mark, trialBytes/len(mark)))
}
