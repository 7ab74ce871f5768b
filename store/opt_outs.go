package store

// SetOptOut stops a key's mail to an address, or allows it again.
func (tx *Tx) SetOptOut(keySeq int64, emailHash []byte, out bool) error {
	if out {
		return tx.exec(`INSERT INTO opt_outs (key_seq, email_hash) VALUES (?, ?) ON CONFLICT DO NOTHING`, keySeq, emailHash)
	}
	return tx.exec(`DELETE FROM opt_outs WHERE key_seq = ? AND email_hash = ?`, keySeq, emailHash)
}

// OptedOut reports whether an address has stopped a key's mail.
func (tx *Tx) OptedOut(keySeq int64, emailHash []byte) (bool, error) {
	return value[bool](tx, `SELECT EXISTS (SELECT 1 FROM opt_outs WHERE key_seq = ? AND email_hash = ?)`, keySeq, emailHash)
}

// KeysOptedOutOf returns the keys whose mail an address has stopped.
func (tx *Tx) KeysOptedOutOf(emailHash []byte) ([]Key, error) {
	return all[Key](tx, selectKeys+`WHERE EXISTS (SELECT 1 FROM opt_outs WHERE key_seq = keys.seq AND email_hash = ?) ORDER BY seq`, emailHash)
}
