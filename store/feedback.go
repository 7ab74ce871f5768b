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

const selectFeedback = `SELECT at, key_seq, client, tool, message, (SELECT name FROM keys WHERE keys.seq = key_seq), seq FROM feedback `

func (f *Feedback) fields() []any {
	return []any{(*millis)(&f.At), &f.KeySeq, &f.Client, &f.Tool, &f.Message, &f.KeyName, &f.Seq}
}

// InsertFeedback adds feedback, and keeps only so many of its key's, the newest.
func (tx *Tx) InsertFeedback(f Feedback, keep int) error {
	if err := tx.exec(`INSERT INTO feedback (at, key_seq, client, tool, message) VALUES (?, ?, ?, ?, ?)`, f.fields()[:5]...); err != nil {
		return err
	}
	_, err := tx.eraseAny(`DELETE FROM feedback WHERE seq IN (SELECT seq FROM feedback WHERE key_seq = ? ORDER BY seq DESC LIMIT -1 OFFSET ?)`, f.KeySeq, keep)
	return err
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

// DeleteFeedback deletes what came up to a time.
func (tx *Tx) DeleteFeedback(until time.Time) error {
	_, err := tx.eraseAny(`DELETE FROM feedback WHERE at <= ?`, millis(until))
	return err
}

// FeedbackOf returns a key's feedback, of which only so much is kept.
func (tx *Tx) FeedbackOf(keySeq int64) ([]Feedback, error) {
	return all[Feedback](tx, selectFeedback+`WHERE key_seq = ?`, keySeq)
}

// DeleteOneFeedback deletes feedback that was read earlier, and reports whether it was still there.
func (tx *Tx) DeleteOneFeedback(f Feedback) (bool, error) {
	n, err := tx.eraseAny(`DELETE FROM feedback WHERE seq = ? AND at = ?`, f.Seq, millis(f.At))
	return n > 0, err
}
