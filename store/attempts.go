package store

import "time"

// Attempt is one try at a job.
type Attempt struct {
	At    time.Time
	Code  int    // the receiver's status, or 0
	Error string // "" if it succeeded
}

func (a *Attempt) fields() []any { return []any{(*millis)(&a.At), &a.Code, &a.Error} }

// AttemptsKept is how long a job's history gets. Pauses, and retries that are asked for, have no number of their own.
const AttemptsKept = 50

// InsertAttempt adds to a job's history, and drops the oldest of a full one.
func (tx *Tx) InsertAttempt(jobSeq int64, a Attempt) error {
	number, err := value[int](tx, `INSERT INTO attempts (job_seq, number, at, code, error)
		VALUES (?1, (SELECT coalesce(max(number), 0) + 1 FROM attempts WHERE job_seq = ?1), ?2, ?3, ?4) RETURNING number`, jobSeq, millis(a.At), a.Code, a.Error)
	if err != nil || number <= AttemptsKept {
		return err
	}
	return tx.exec(`DELETE FROM attempts WHERE job_seq = ? AND number <= ?`, jobSeq, number-AttemptsKept)
}

// Attempts returns a job's history, the oldest first.
func (tx *Tx) Attempts(jobSeq int64) ([]Attempt, error) {
	return all[Attempt](tx, `SELECT at, code, error FROM attempts WHERE job_seq = ? ORDER BY number`, jobSeq)
}
