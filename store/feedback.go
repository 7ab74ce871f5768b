package store

import "time"

// Feedback is an agent's word on how Sayso served it.
type Feedback struct {
	At                    time.Time
	KeySeq                int64
	Client, Tool, Message string

	KeyName string // only read
}

func (f *Feedback) fields() []any {
	return []any{(*millis)(&f.At), &f.KeySeq, &f.Client, &f.Tool, &f.Message, &f.KeyName}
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
	return all[Feedback](tx, `SELECT at, key_seq, client, tool, message, (SELECT name FROM keys WHERE keys.seq = key_seq)
		FROM feedback WHERE at >= ? ORDER BY at DESC, seq DESC LIMIT ?`, millis(since), limit)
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

// DeleteFeedbackWith deletes the feedback that has a lower-case text in it, and returns how much that was.
func (tx *Tx) DeleteFeedbackWith(text string) (int64, error) {
	return tx.eraseAny(`DELETE FROM feedback WHERE at > 0 AND instr(fold(message), ?)`, text)
}
