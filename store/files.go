package store

import "time"

// File is an upload. Its content is in chunks.
type File struct {
	Seq                              int64
	ID                               string
	KeySeq, RequestSeq, RecipientSeq int64
	ResponseNumber                   int // 0 until it is sent with an answer
	Pointer                          string
	Inline                           bool
	Name, Type                       string
	Size                             int64
	SHA256                           []byte
	CreatedAt                        time.Time
}

const selectFiles = `SELECT seq, id, key_seq, request_seq, ifnull(recipient_seq, 0), ifnull(response_number, 0),
	pointer, inline, name, type, size, sha256, created_at FROM files `

func (f *File) fields() []any {
	return []any{
		&f.Seq, &f.ID, &f.KeySeq, &f.RequestSeq, &f.RecipientSeq, &f.ResponseNumber,
		&f.Pointer, &f.Inline, &f.Name, &f.Type, &f.Size, &f.SHA256, (*millis)(&f.CreatedAt),
	}
}

// InsertFile adds an empty, unfinished file that goes at deleteAt unless it is finished, and sets its Seq.
func (tx *Tx) InsertFile(f *File, deleteAt time.Time) (err error) {
	tx.touch(DeadlinesTopic())
	f.Seq, err = tx.insert(`INSERT INTO files (id, key_seq, request_seq, recipient_seq, inline, name, type, created_at, delete_at) VALUES (?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?)`,
		f.ID, f.KeySeq, f.RequestSeq, f.RecipientSeq, f.Inline, f.Name, f.Type, millis(f.CreatedAt), millis(deleteAt))
	return err
}

// AppendChunk adds to a file that has start bytes so far. A hash finishes the file.
func (tx *Tx) AppendChunk(fileSeq, start int64, data, sha256 []byte) error {
	if len(data) > 0 {
		if err := tx.exec(`INSERT INTO chunks (file_seq, start, data) VALUES (?, ?, ?)`, fileSeq, start, data); err != nil {
			return err
		}
	}
	return tx.exec(`UPDATE files SET size = ?1, sha256 = ?2, delete_at = iif(?2 IS NULL, delete_at, NULL) WHERE seq = ?3`,
		start+int64(len(data)), sha256, fileSeq)
}

// Chunk returns the piece of a file that begins at start.
func (tx *Tx) Chunk(fileSeq, start int64) ([]byte, error) {
	return value[[]byte](tx, `SELECT data FROM chunks WHERE file_seq = ? AND start = ?`, fileSeq, start)
}

// File returns a finished file.
func (tx *Tx) File(id string) (File, error) {
	return one[File](tx, selectFiles+`WHERE id = ? AND sha256 IS NOT NULL`, id)
}

// AttachFile makes an unsent file part of a response, or returns ErrNotFound.
func (tx *Tx) AttachFile(id string, r *Response, pointer string) error {
	n, err := tx.count(`UPDATE files SET response_number = ?, pointer = ?, delete_at = NULL WHERE id = ? AND request_seq = ? AND response_number IS NULL`,
		r.Number, pointer, id, r.RequestSeq)
	if err == nil && n == 0 {
		return ErrNotFound
	}
	return err
}

// SentFiles returns the files of the responses with numbers from first to last.
func (tx *Tx) SentFiles(requestSeq int64, first, last int) ([]File, error) {
	return all[File](tx, selectFiles+`WHERE request_seq = ? AND response_number BETWEEN ? AND ? ORDER BY response_number, seq`, requestSeq, first, last)
}

// UnsentFiles returns a recipient's files that are part of no response.
func (tx *Tx) UnsentFiles(recipientSeq int64) ([]File, error) {
	return all[File](tx, selectFiles+`WHERE recipient_seq = ? AND response_number IS NULL`, recipientSeq)
}

// HoldFiles marks which of a recipient's unsent files belong to a decision that waits for its code.
func (tx *Tx) HoldFiles(recipientSeq int64, ids []string) error {
	err := tx.exec(`UPDATE files SET held = 0 WHERE recipient_seq = ? AND held`, recipientSeq)
	for i := 0; err == nil && i < len(ids); i++ {
		err = tx.exec(`UPDATE files SET held = 1 WHERE id = ? AND recipient_seq = ?`, ids[i], recipientSeq)
	}
	return err
}

// DeleteUnsentFiles deletes a recipient's files that are part of no response.
func (tx *Tx) DeleteUnsentFiles(recipientSeq int64) error {
	return tx.erase(`DELETE FROM files WHERE recipient_seq = ? AND response_number IS NULL`, recipientSeq)
}

// DeleteUnsentFile deletes a file, unless it has become part of a response or is held.
func (tx *Tx) DeleteUnsentFile(seq int64) error {
	return tx.erase(`DELETE FROM files WHERE seq = ? AND response_number IS NULL AND NOT held`, seq)
}

// DeleteFileOf deletes one of a request's files, and returns 1 if there was one.
func (tx *Tx) DeleteFileOf(requestSeq int64) (int64, error) {
	return tx.count(`DELETE FROM files WHERE seq = (SELECT seq FROM files WHERE request_seq = ?)`, requestSeq)
}
