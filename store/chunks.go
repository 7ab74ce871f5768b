package store

import "crypto/cipher"

// A file's content is in chunks, under the key of its row. So deleting the row destroys
// all of it at once, and the chunks can go later, a few at a time.

// AppendChunk adds to a file that has start bytes so far. A hash finishes the file.
func (tx *Tx) AppendChunk(fileSeq, start int64, data, sha256 []byte) error {
	f, err := one[File](tx, selectFiles+`WHERE seq = ?`, fileSeq)
	if err != nil {
		return err
	}
	key, err := tx.fileKey(fileSeq)
	if err != nil {
		return err
	}
	if len(data) > 0 {
		sealed := key.Seal(nil, nil, data, rowName("chunks", fileSeq, start))
		if err := tx.exec(`INSERT INTO chunks (file_seq, start, sealed) VALUES (?, ?, ?)`, fileSeq, start, sealed); err != nil {
			return err
		}
	}
	f.SHA256 = sha256
	return tx.exec(`UPDATE files SET size = ?1, finished = ?2, delete_at = CASE WHEN NOT ?2 OR request_seq IS NULL THEN delete_at END, sealed = ?3 WHERE seq = ?4`,
		start+int64(len(data)), sha256 != nil, f.secrets().seal(key), fileSeq)
}

// Chunk returns the piece of a file that begins at start.
func (tx *Tx) Chunk(fileSeq, start int64) ([]byte, error) {
	key, err := tx.fileKey(fileSeq)
	if err != nil {
		return nil, err
	}
	fileSeq, err = value[int64](tx, `SELECT coalesce(copy_of, seq) FROM files WHERE seq = ?`, fileSeq)
	if err != nil {
		return nil, err
	}
	sealed, err := value[[]byte](tx, `SELECT sealed FROM chunks WHERE file_seq = ? AND start = ?`, fileSeq, start)
	if err != nil {
		return nil, err
	}
	return decrypt(key, rowName("chunks", fileSeq, start), sealed)
}

func (tx *Tx) fileKey(fileSeq int64) (cipher.AEAD, error) {
	wrapped, err := value[[]byte](tx, `SELECT key FROM slots WHERE seq = (SELECT slot FROM files WHERE seq = ?)`, fileSeq)
	if err != nil {
		return nil, err
	}
	return tx.conn.master.unwrap(wrapped)
}

// HasDroppedChunks reports whether deleted files have left chunks behind.
func (tx *Tx) HasDroppedChunks() (bool, error) {
	return value[bool](tx, `SELECT min(file_seq) IS NOT NULL FROM dropped_files`)
}

// DeleteDroppedChunks frees the room of some such chunks, which weigh about limit.
func (tx *Tx) DeleteDroppedChunks(limit int) error {
	for limit > 0 {
		fileSeq, err := value[int64](tx, `SELECT coalesce(min(file_seq), 0) FROM dropped_files`)
		if err != nil || fileSeq == 0 {
			return err
		}
		weight, err := tx.deleteWeighed(`SELECT start, length(sealed) FROM chunks WHERE file_seq = ? LIMIT ?`, `DELETE FROM chunks WHERE file_seq = ? AND start = ?`, fileSeq, limit)
		if err != nil || weight >= int64(limit) {
			return err
		}
		if err := tx.exec(`DELETE FROM dropped_files WHERE file_seq = ?`, fileSeq); err != nil {
			return err
		}
		limit -= int(weight) + 1
	}
	return nil
}
