package store

// Unsent is what a link has in files and saved drafts that are part of no response.
type Unsent struct {
	Bytes int64
	Files int // of those that can still be sent
}

func (u *Unsent) fields() []any { return []any{&u.Bytes, &u.Files} }

// UnsentOfRecipient returns what a named link has unsent.
func (tx *Tx) UnsentOfRecipient(recipientSeq int64) (Unsent, error) {
	return one[Unsent](tx, `SELECT CAST(coalesce(sum(size), 0) + (
			SELECT coalesce(sum(v.size), 0) FROM drafts d JOIN draft_versions v ON v.draft_seq = d.seq WHERE d.recipient_seq = ?1) AS bigint),
		count(*) FILTER (WHERE delete_at IS NULL) FROM files WHERE recipient_seq = ?1 AND response_number IS NULL AND copy_of IS NULL`, recipientSeq)
}

// UnsentBytesOfRequest returns the Bytes of an open link.
func (tx *Tx) UnsentBytesOfRequest(requestSeq int64) (int64, error) {
	return value[int64](tx, `SELECT CAST(coalesce(sum(size), 0) + (SELECT coalesce(sum(size), 0) FROM draft_versions WHERE request_seq = ?1) AS bigint)
		FROM files WHERE request_seq = ?1 AND response_number IS NULL`, requestSeq)
}

// UnsentFilesOfRequest returns the Files of an open link.
func (tx *Tx) UnsentFilesOfRequest(requestSeq int64) (int, error) {
	return value[int](tx, `SELECT count(*) FROM files INDEXED BY files_waiting_by_request WHERE request_seq = ? AND `+waiting, requestSeq)
}

// QuotaUse is what a key, or one of its requests, has in uploads and saved drafts.
type QuotaUse struct {
	KeyID, KeyName string
	RequestID      string // empty for the key as a whole
	Bytes          int64
}

func (u *QuotaUse) fields() []any { return []any{&u.KeyID, &u.KeyName, &u.RequestID, &u.Bytes} }

// QuotasFrom returns up to limit of the keys in force, and then of the open requests, that have at least so many bytes.
// Only a key that has that much for a request has its requests looked at.
func (tx *Tx) QuotasFrom(keys KeyScope, keyBytes, requestBytes int64, limit int) ([]QuotaUse, error) {
	uses, err := perKey(keys, func(keySeq int64) ([]QuotaUse, error) {
		return all[QuotaUse](tx, `SELECT id, name, '', upload_bytes FROM keys WHERE ?4 IN (0, seq) AND upload_bytes >= ?1 AND revoked_at IS NULL
			UNION ALL SELECT keys.id, keys.name, r.id, r.upload_bytes FROM keys CROSS JOIN requests r INDEXED BY requests_by_key_and_end
			WHERE ?4 IN (0, keys.seq) AND keys.upload_bytes >= ?2 AND r.key_seq = keys.seq AND r.ended = '' AND r.upload_bytes >= ?2 LIMIT ?3`,
			keyBytes, requestBytes, limit, keySeq)
	})
	return uses[:min(limit, len(uses))], err
}

// FileCount is how many unsent files a request has.
type FileCount struct {
	RequestID string
	Files     int
}

func (c *FileCount) fields() []any { return []any{&c.RequestID, &c.Files} }

// FileCountsFrom returns up to limit of the open links that have at least so many unsent files, and still take answers.
func (tx *Tx) FileCountsFrom(keys KeyScope, files, limit int) ([]FileCount, error) {
	counts, err := perKey(keys, func(keySeq int64) ([]FileCount, error) {
		return all[FileCount](tx, `SELECT id, files FROM (
				SELECT request_seq, count(*) AS files FROM files INDEXED BY files_waiting_by_request WHERE `+waiting+` GROUP BY request_seq HAVING count(*) >= ?
			) AS counted CROSS JOIN requests WHERE seq = request_seq AND ? IN (0, key_seq) AND ended = '' AND link_hash IS NOT NULL LIMIT ?`, files, keySeq, limit)
	})
	return counts[:min(limit, len(counts))], err
}
