package store

import "time"

// Task is a wait for a request that outlives its call.
type Task struct {
	ID         string
	RequestSeq int64
	Input      string // of the status call, as JSON
	// Known is how many responses are no news to it.
	Known                  int
	CreatedAt, CancelledAt time.Time
}

const taskColumns = `id, request_seq, input, known, created_at, cancelled_at`

func (t *Task) fields() []any {
	return []any{&t.ID, &t.RequestSeq, &t.Input, &t.Known, (*millis)(&t.CreatedAt), (*millis)(&t.CancelledAt)}
}

// InsertTask adds a task, and keeps only so many of its request's, the newest.
func (tx *Tx) InsertTask(t Task, keep int) error {
	if _, err := tx.insert(`INSERT INTO tasks (`+taskColumns+`) VALUES (?, ?, ?, ?, ?, ?)`, t.fields()...); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM tasks WHERE seq IN (SELECT seq FROM tasks WHERE request_seq = ? ORDER BY seq DESC LIMIT -1 OFFSET ?)`, t.RequestSeq, keep)
}

// Task returns a task.
func (tx *Tx) Task(id string) (Task, error) {
	return one[Task](tx, `SELECT `+taskColumns+` FROM tasks WHERE id = ?`, id)
}

// CancelTask records that nobody waits for a task any longer.
func (tx *Tx) CancelTask(id string, at time.Time) error {
	return tx.exec(`UPDATE tasks SET cancelled_at = ? WHERE id = ?`, millis(at), id)
}
