package store

import "time"

// File is an upload. Its content is in chunks. One without a RequestSeq is its key's own, for attachments.
type File struct {
	Seq                              int64
	ID                               string
	KeySeq, RequestSeq, RecipientSeq int64
	ResponseNumber                   int  // 0 until it is sent with an answer
	Held                             bool // for a decision that waits for its code, or as an attachment
	Pointer                          string
	Inline                           bool
	Name, Type                       string
	Size                             int64
	SHA256                           []byte
	CreatedAt                        time.Time
}

const selectFiles = `SELECT seq, id, key_seq, coalesce(request_seq, 0), coalesce(recipient_seq, 0), coalesce(response_number, 0),
	held, inline, size, created_at, ` + sealedColumns + ` FROM files `

func (f *File) fields() []any {
	return []any{&f.Seq, &f.ID, &f.KeySeq, &f.RequestSeq, &f.RecipientSeq, &f.ResponseNumber, &f.Held, &f.Inline, &f.Size, (*millis)(&f.CreatedAt)}
}

// A file keeps its key for life, since its chunks are under it too. Its secrets are only ever added to.
func (f *File) secrets() secrets {
	return secrets{rowName("files", f.ID), []any{&f.Name, &f.Type, &f.Pointer, &f.SHA256}}
}

// InsertFile adds an empty, unfinished file that goes at deleteAt, and sets its Seq. A request's stays once it is finished, and a key's own once it is attached.
func (tx *Tx) InsertFile(f *File, deleteAt time.Time) (err error) {
	tx.touch(DeadlinesTopic())
	f.Seq, err = tx.insertSealed(f.secrets(), `INSERT INTO files (slot, sealed, id, key_seq, request_seq, recipient_seq, inline, created_at, delete_at)
		VALUES (?, ?, ?, ?, nullif(?, 0), nullif(?, 0), ?, ?, ?)`, f.ID, f.KeySeq, f.RequestSeq, f.RecipientSeq, f.Inline, millis(f.CreatedAt), millis(deleteAt))
	return err
}

// File returns a finished file.
func (tx *Tx) File(id string) (File, error) {
	return one[File](tx, selectFiles+`WHERE id = ? AND finished`, id)
}

// AddFileToResponse makes an unsent file part of a response, or returns ErrNotFound.
func (tx *Tx) AddFileToResponse(id string, r *Response, pointer string) error {
	f, err := one[File](tx, selectFiles+`WHERE id = ? AND request_seq = ? AND response_number IS NULL`, id, r.RequestSeq)
	if err != nil {
		return err
	}
	key, err := tx.fileKey(f.Seq)
	if err != nil {
		return err
	}
	f.Pointer = pointer
	return tx.exec(`UPDATE files SET response_number = ?, delete_at = NULL, sealed = ? WHERE seq = ?`, r.Number, f.secrets().seal(key), f.Seq)
}

// SentFiles returns the files of the responses with numbers from first to last.
func (tx *Tx) SentFiles(requestSeq int64, first, last int) ([]File, error) {
	return all[File](tx, selectFiles+`WHERE request_seq = ? AND response_number BETWEEN ? AND ? ORDER BY response_number, seq`, requestSeq, first, last)
}

// UnsentFiles returns a recipient's files that are part of no response.
func (tx *Tx) UnsentFiles(recipientSeq int64) ([]File, error) {
	return all[File](tx, selectFiles+`WHERE recipient_seq = ? AND response_number IS NULL ORDER BY seq`, recipientSeq)
}

// HoldFiles marks which of a recipient's unsent files belong to a decision that waits for its code.
func (tx *Tx) HoldFiles(recipientSeq int64, ids []string) error {
	err := tx.exec(`UPDATE files SET held = FALSE WHERE recipient_seq = ? AND held`, recipientSeq)
	for i := 0; err == nil && i < len(ids); i++ {
		err = tx.exec(`UPDATE files SET held = TRUE WHERE id = ? AND recipient_seq = ?`, ids[i], recipientSeq)
	}
	return err
}

// DeleteUnsentFiles deletes what a recipient has uploaded that is part of no response.
func (tx *Tx) DeleteUnsentFiles(recipientSeq int64) error {
	return tx.exec(`DELETE FROM files WHERE recipient_seq = ? AND response_number IS NULL AND copy_of IS NULL`, recipientSeq)
}

// DeleteUnsentFile deletes a file, unless it has become part of a response or is held.
func (tx *Tx) DeleteUnsentFile(seq int64) error {
	return tx.exec(`DELETE FROM files WHERE seq = ? AND response_number IS NULL AND NOT held`, seq)
}

// DeleteFiles deletes some of a request's files, and returns how many.
func (tx *Tx) DeleteFiles(requestSeq int64, limit int) (int64, error) {
	return tx.count(`DELETE FROM files WHERE seq IN (SELECT seq FROM files WHERE request_seq = ? LIMIT ?)`, requestSeq, limit)
}
