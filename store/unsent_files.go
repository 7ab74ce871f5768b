package store

import "time"

const (
	// waiting is true of a file that can still be sent, and is not held for a code. It is the condition of two indexes.
	waiting = `response_number IS NULL AND NOT held AND delete_at IS NULL`
	spare   = waiting + ` AND NOT EXISTS (SELECT 1 FROM draft_files WHERE file_seq = files.seq)`
)

// ReleaseFilesOf sets the time at which a recipient's unsent files go.
func (tx *Tx) ReleaseFilesOf(recipientSeq int64, at time.Time) error {
	_, err := tx.release(`UPDATE files SET delete_at = ? WHERE recipient_seq = ? AND `+waiting, at, recipientSeq)
	return err
}

// ReleaseFile sets the time at which one of a request's files goes, if it is unsent.
func (tx *Tx) ReleaseFile(requestSeq int64, id string, at time.Time) error {
	_, err := tx.release(`UPDATE files SET delete_at = ? WHERE id = ? AND request_seq = ? AND `+waiting, at, id, requestSeq)
	return err
}

// ReleaseFiles sets the time at which some of a request's unsent files go, and returns how many.
func (tx *Tx) ReleaseFiles(requestSeq int64, at time.Time, limit int) (int64, error) {
	return tx.release(`UPDATE files SET delete_at = ? WHERE seq IN (
		SELECT seq FROM files INDEXED BY files_waiting_by_request WHERE request_seq = ? AND `+waiting+` LIMIT ?)`, at, requestSeq, limit)
}

func (tx *Tx) release(query string, at time.Time, args ...any) (int64, error) {
	n, err := tx.count(query, append([]any{millis(at)}, args...)...)
	if n > 0 {
		tx.touch(DeadlinesTopic())
	}
	return n, err
}

// DueFile is a file that has a time to go.
type DueFile struct {
	Seq      int64
	DeleteAt time.Time
}

func (f *DueFile) fields() []any { return []any{&f.Seq, (*millis)(&f.DeleteAt)} }

// NextFileToDelete returns the file that is to be deleted first.
func (tx *Tx) NextFileToDelete() (DueFile, error) {
	return one[DueFile](tx, `SELECT seq, delete_at FROM files WHERE delete_at IS NOT NULL ORDER BY delete_at LIMIT 1`)
}

// DeleteDueFile deletes a file, if it still has a time to go.
func (tx *Tx) DeleteDueFile(seq int64) error {
	return tx.exec(`DELETE FROM files WHERE seq = ? AND delete_at IS NOT NULL`, seq)
}

// OldestSpareFileOfRequest returns the oldest file that was uploaded by some time, and that no response, held decision or draft needs.
func (tx *Tx) OldestSpareFileOfRequest(requestSeq int64, by time.Time) (File, error) {
	return one[File](tx, selectFiles+`WHERE request_seq = ? AND created_at <= ? AND `+spare+` ORDER BY created_at LIMIT 1`, requestSeq, millis(by))
}

// OldestSpareFileOfRecipient is OldestSpareFileOfRequest among one person's files.
func (tx *Tx) OldestSpareFileOfRecipient(recipientSeq int64, by time.Time) (File, error) {
	return one[File](tx, selectFiles+`WHERE recipient_seq = ? AND created_at <= ? AND `+spare+` ORDER BY seq LIMIT 1`, recipientSeq, millis(by))
}

// OldestSpareFileOfKey is OldestSpareFileOfRequest among all of a key's requests.
func (tx *Tx) OldestSpareFileOfKey(keySeq int64, by time.Time) (File, error) {
	return one[File](tx, selectFiles+`WHERE key_seq = ? AND created_at <= ? AND `+spare+` ORDER BY created_at LIMIT 1`, keySeq, millis(by))
}

// DeleteSpareFile deletes a file, if nothing has come to need it.
func (tx *Tx) DeleteSpareFile(id string) error {
	return tx.exec(`DELETE FROM files WHERE id = ? AND `+spare, id)
}

// MarkUnsentLeft has the sweep look at a request's drafts and unsent files, if it has any.
func (tx *Tx) MarkUnsentLeft(requestSeq int64) error {
	tx.touch(DeadlinesTopic())
	return tx.exec(`UPDATE requests SET unsent_left = TRUE WHERE seq = ?1 AND (
		EXISTS (SELECT 1 FROM draft_versions WHERE request_seq = ?1) OR EXISTS (SELECT 1 FROM files WHERE request_seq = ?1 AND `+waiting+`))`, requestSeq)
}

// ClearUnsentLeft undoes MarkUnsentLeft.
func (tx *Tx) ClearUnsentLeft(requestSeq int64) error {
	return tx.exec(`UPDATE requests SET unsent_left = FALSE WHERE seq = ?`, requestSeq)
}

// RequestWithUnsentLeft returns the seq of a request that MarkUnsentLeft has marked.
func (tx *Tx) RequestWithUnsentLeft() (int64, error) {
	return value[int64](tx, `SELECT seq FROM requests WHERE unsent_left = TRUE LIMIT 1`)
}
