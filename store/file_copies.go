package store

// CopyFile gives a recipient a held copy of a finished file, under an id of its own. No chunk is copied: the copy has the
// same key in a slot of its own, and reads the chunks of the first file. They stay readable until both slots are destroyed.
func (tx *Tx) CopyFile(originalID, id string, to *Recipient) error {
	f, err := tx.File(originalID)
	if err != nil {
		return err
	}
	key, err := tx.fileKey(f.Seq)
	if err != nil {
		return err
	}
	slot, _, err := tx.takeSlot()
	if err != nil {
		return err
	}
	err = tx.exec(`UPDATE slots SET key = (SELECT key FROM slots WHERE seq = (SELECT slot FROM files WHERE seq = ?)) WHERE seq = ?`, f.Seq, slot)
	if err != nil {
		return err
	}
	f.ID = id
	seq, err := tx.insert(`INSERT INTO files (slot, sealed, id, key_seq, request_seq, recipient_seq, held, inline, finished, created_at, copy_of)
		SELECT ?, ?, ?, key_seq, ?, ?, TRUE, inline, TRUE, created_at, coalesce(copy_of, seq) FROM files WHERE seq = ?`,
		slot, f.secrets().seal(key), id, to.RequestSeq, to.Seq, f.Seq)
	if err != nil {
		return err
	}
	return tx.exec(`UPDATE files SET size = ? WHERE seq = ?`, f.Size, seq) // which the quotas count
}
