package store

import "time"

// Feedback is an agent's word on how Sayso served it.
type Feedback struct {
	At                    time.Time
	KeySeq                int64
	Client, Tool, Message string

	// These are only read.
	KeyName string
	Seq     int64
}

const selectFeedback = `SELECT at, key_seq, client, (SELECT name FROM keys WHERE keys.seq = key_seq), seq, ` + sealedColumns + ` FROM feedback `

func (f *Feedback) fields() []any {
	return []any{(*millis)(&f.At), &f.KeySeq, &f.Client, &f.KeyName, &f.Seq}
}

func (f *Feedback) secrets() secrets {
	return secrets{rowName("feedback", f.KeySeq, f.At.UnixMilli()), []any{&f.Message, &f.Tool}}
}

// InsertFeedback adds feedback, and keeps only so many of its key's, the newest.
func (tx *Tx) InsertFeedback(f Feedback, keep int) error {
	_, err := tx.insertSealed(f.secrets(), `INSERT INTO feedback (slot, sealed, at, key_seq, client) VALUES (?, ?, ?, ?, ?)`, millis(f.At), f.KeySeq, f.Client)
	if err != nil {
		return err
	}
	return tx.exec(`DELETE FROM feedback WHERE seq IN (SELECT seq FROM feedback WHERE key_seq = ? ORDER BY seq DESC LIMIT -1 OFFSET ?)`, f.KeySeq, keep)
}

// FeedbackSince returns feedback, the newest first.
func (tx *Tx) FeedbackSince(since time.Time, limit int) ([]Feedback, error) {
	return all[Feedback](tx, selectFeedback+`WHERE at >= ? ORDER BY at DESC, seq DESC LIMIT ?`, millis(since), limit)
}

// OldestFeedback returns when the oldest feedback came, or the zero time.
func (tx *Tx) OldestFeedback() (time.Time, error) {
	at, err := value[millis](tx, `SELECT min(at) FROM feedback`)
	return time.Time(at), err
}

// DeleteFeedback deletes some of what came up to a time.
func (tx *Tx) DeleteFeedback(until time.Time, limit int) error {
	return tx.exec(`DELETE FROM feedback WHERE seq IN (SELECT seq FROM feedback WHERE at <= ? LIMIT ?)`, millis(until), limit)
}

// FeedbackOf returns a key's feedback, of which only so much is kept.
func (tx *Tx) FeedbackOf(keySeq int64) ([]Feedback, error) {
	return all[Feedback](tx, selectFeedback+`WHERE key_seq = ? ORDER BY seq`, keySeq)
}

// DeleteOneFeedback deletes feedback that was read earlier, and reports whether it was still there.
func (tx *Tx) DeleteOneFeedback(f Feedback) (bool, error) {
	n, err := tx.count(`DELETE FROM feedback WHERE seq = ? AND at = ?`, f.Seq, millis(f.At))
	return n > 0, err
}
