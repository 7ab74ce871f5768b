package store

import "time"

// ReportsReadByMembers returns the time up to which a key's members have marked its reports as read, or the zero time.
func (tx *Tx) ReportsReadByMembers(keySeq int64) (time.Time, error) {
	at, err := value[millis](tx, `SELECT max(read_until) FROM report_marks WHERE key_seq = ?`, keySeq)
	return time.Time(at), err
}

// SetReportsReadByMembers moves that time on, and never back.
func (tx *Tx) SetReportsReadByMembers(keySeq int64, until time.Time) error {
	return tx.exec(`INSERT INTO report_marks (key_seq, read_until) VALUES (?1, ?2)
		ON CONFLICT (key_seq) DO UPDATE SET read_until = ?2 WHERE report_marks.read_until < ?2`, keySeq, millis(until))
}
