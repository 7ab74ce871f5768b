package store

import "time"

// Attempt is one try at a job.
type Attempt struct {
	At    time.Time
	Code  int    // the receiver's status, or 0
	Error string // "" if it succeeded
}

func (a *Attempt) fields() []any { return []any{(*millis)(&a.At), &a.Code, &a.Error} }

// InsertAttempt adds to a job's history.
func (tx *Tx) InsertAttempt(jobSeq int64, a Attempt) error {
	return tx.exec(`INSERT INTO attempts (job_seq, number, at, code, error)
		VALUES (?1, (SELECT count(*) + 1 FROM attempts WHERE job_seq = ?1), ?2, ?3, ?4)`, jobSeq, millis(a.At), a.Code, a.Error)
}

// Attempts returns a job's history, the oldest first.
func (tx *Tx) Attempts(jobSeq int64) ([]Attempt, error) {
	return all[Attempt](tx, `SELECT at, code, error FROM attempts WHERE job_seq = ? ORDER BY number`, jobSeq)
}
