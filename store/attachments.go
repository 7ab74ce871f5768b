package store

import (
	"math"
	"time"
)

// Attach gives a request one of its key's own files. Many requests may have the same, and it goes with the last of them.
func (tx *Tx) Attach(requestSeq, fileSeq int64) error {
	if err := tx.insertAttachment(requestSeq, fileSeq); err != nil {
		return err
	}
	return tx.exec(`UPDATE files SET held = TRUE, delete_at = NULL WHERE seq = ?`, fileSeq)
}

// AttachUntil is Attach for a request that goes at a time, and after which a file that is not held has the rest of its own.
func (tx *Tx) AttachUntil(requestSeq, fileSeq int64, until time.Time) error {
	if err := tx.insertAttachment(requestSeq, fileSeq); err != nil {
		return err
	}
	return tx.exec(`UPDATE files SET delete_at = ?1 WHERE seq = ?2 AND delete_at < ?1`, millis(until), fileSeq)
}

func (tx *Tx) insertAttachment(requestSeq, fileSeq int64) error {
	return tx.exec(`INSERT INTO attachments (request_seq, file_seq) VALUES (?, ?) ON CONFLICT DO NOTHING`, requestSeq, fileSeq)
}

// EachRequestWith visits the requests that have a file attached, the newest first, until visit returns false.
func (tx *Tx) EachRequestWith(fileSeq int64, visit func(Request) bool) error {
	return eachPaged(tx, visit, selectRequests+`JOIN attachments ON request_seq = seq WHERE file_seq = ? AND request_seq < ? ORDER BY request_seq DESC LIMIT ?`,
		Request{Seq: math.MaxInt64}, func(last Request) []any { return []any{fileSeq, last.Seq} })
}
