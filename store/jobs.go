package store

import "time"

// The kinds of job. All but the first are channels, which carry notices to people.
const (
	JobWebhook    = "webhook"
	JobMail       = "mail"
	JobSlack      = "slack"
	JobMattermost = "mattermost"
	JobTeams      = "teams"
	JobNtfy       = "ntfy"
	JobBridge     = "bridge"
)

// JobKinds returns them all.
func JobKinds() []string {
	return []string{JobWebhook, JobMail, JobSlack, JobMattermost, JobTeams, JobNtfy, JobBridge}
}

// The states of a job. Only a waiting one will be run.
const (
	JobWaiting = "waiting"
	JobDone    = "done"
	JobFailed  = "failed"
	JobSkipped = "skipped"
)

// AtOnce is a due time that has come, wherever the clock may be set.
func AtOnce() time.Time { return time.UnixMilli(1).UTC() }

// Lane is the jobs of one kind for one destination, which share a limit.
type Lane struct{ Kind, Destination string }

// Job is a message to deliver. Its handler builds it from Purpose and the seqs.
type Job struct {
	Seq int64
	ID  string
	Lane
	Purpose string
	// RequestSeq is 0 for a job that has outlived its request.
	RequestSeq, SubjectSeq int64
	// A job that Follows does not start while another of its lane and Chain is under way.
	Chain            int64
	Follows          bool
	State            string
	CreatedAt, DueAt time.Time
	// Attempts are those since it was last queued. One that a service answers with a pause counts only if it is the first.
	Attempts int
	Failures int    // the attempts that have cost it a retry
	Detail   string // the last error, or why it was skipped
	// TriedAt is when the latest of its Attempts ended, and RequeuedAt when someone last asked for a retry.
	TriedAt, RequeuedAt time.Time
	// HeldSince is set while its attempts meet only pauses, to when it was due before the first of them.
	HeldSince time.Time

	// Deleted is not stored. It says that the row was deleted while the job was under way.
	Deleted bool
}

// Requeue makes a job due at once, with a new round of retries.
func (j *Job) Requeue(now time.Time) {
	j.State, j.DueAt = JobWaiting, AtOnce()
	j.Attempts, j.Failures, j.TriedAt, j.HeldSince = 0, 0, time.Time{}, time.Time{}
	// An attempt that is under way learns of the retry by this time, so it must differ from the last.
	if now.UnixMilli() == j.RequeuedAt.UnixMilli() {
		now = now.Add(time.Millisecond)
	}
	j.RequeuedAt = now
}

const (
	jobColumns = `id, kind, destination, purpose, request_seq, subject_seq, chain, follows, state, created_at, due_at, attempts, failures, detail, tried_at, requeued_at, held_since`
	jobFields  = `seq, id, kind, destination, purpose, coalesce(request_seq, 0), subject_seq, chain, follows, state, created_at, due_at, attempts,
		failures, detail, tried_at, requeued_at, held_since`
	selectJobs = `SELECT ` + jobFields + ` FROM jobs `
)

func (j *Job) fields() []any {
	return []any{
		&j.Seq, &j.ID, &j.Kind, &j.Destination, &j.Purpose, &j.RequestSeq, &j.SubjectSeq, &j.Chain, &j.Follows,
		&j.State, (*millis)(&j.CreatedAt), (*millis)(&j.DueAt), &j.Attempts, &j.Failures, &j.Detail,
		(*millis)(&j.TriedAt), (*millis)(&j.RequeuedAt), (*millis)(&j.HeldSince),
	}
}

// InsertJob queues a job, and sets its Seq and State.
func (tx *Tx) InsertJob(j *Job) (err error) {
	tx.touch(JobsTopic())
	j.State = JobWaiting
	j.Seq, err = tx.insert(`INSERT INTO jobs (`+jobColumns+`, key_seq)
		VALUES (?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT key_seq FROM requests WHERE seq = ?5))`, j.fields()[1:]...)
	return err
}

// UpdateJob saves how a job stands. It returns ErrNotFound if the job has been deleted.
func (tx *Tx) UpdateJob(j *Job) error {
	tx.touch(DeliveriesTopic(j.RequestSeq))
	if j.State == JobWaiting {
		tx.touch(JobsTopic())
	}
	n, err := tx.count(`UPDATE jobs SET state = ?, due_at = ?, attempts = ?, failures = ?, detail = ?, tried_at = ?, requeued_at = ?, held_since = ? WHERE seq = ?`,
		j.State, millis(j.DueAt), j.Attempts, j.Failures, j.Detail, millis(j.TriedAt), millis(j.RequeuedAt), millis(j.HeldSince), j.Seq)
	if err == nil && n == 0 {
		return ErrNotFound
	}
	return err
}

// MoveJob puts a job into another lane of its kind.
func (tx *Tx) MoveJob(seq int64, destination string) error {
	tx.touch(JobsTopic())
	return tx.exec(`UPDATE jobs SET destination = ? WHERE seq = ?`, destination, seq)
}

// Job returns a job.
func (tx *Tx) Job(seq int64) (Job, error) { return one[Job](tx, selectJobs+`WHERE seq = ?`, seq) }

// JobByID returns a job.
func (tx *Tx) JobByID(id string) (Job, error) { return one[Job](tx, selectJobs+`WHERE id = ?`, id) }

// WaitingLane is a lane that has waiting jobs, the first of which is due at DueAt.
type WaitingLane struct {
	Lane
	DueAt time.Time
}

func (l *WaitingLane) fields() []any { return []any{&l.Kind, &l.Destination, (*millis)(&l.DueAt)} }

// WaitingLanes returns those of a kind, in the order of their destinations. It leaps from
// each to the next in the index, so the number of jobs in them does not matter.
func (tx *Tx) WaitingLanes(kind string) ([]WaitingLane, error) {
	return all[WaitingLane](tx, `WITH RECURSIVE lanes (name) AS (
			SELECT min(destination) FROM jobs WHERE state = 'waiting' AND kind = ?1
			UNION ALL
			SELECT (SELECT min(destination) FROM jobs WHERE state = 'waiting' AND kind = ?1 AND destination > name) FROM lanes WHERE name IS NOT NULL)
		SELECT ?1, name, (SELECT min(due_at) FROM jobs WHERE state = 'waiting' AND kind = ?1 AND destination = name)
		FROM lanes WHERE name IS NOT NULL`, kind)
}

// EachWaitingJob visits a lane's waiting jobs in the order that they are due, until visit returns false.
func (tx *Tx) EachWaitingJob(lane Lane, visit func(Job) bool) error {
	return eachPaged(tx, visit, selectJobs+`WHERE state = 'waiting' AND kind = ? AND destination = ? AND (due_at, seq) > (?, ?) ORDER BY due_at, seq LIMIT ?`,
		Job{}, func(last Job) []any { return []any{lane.Kind, lane.Destination, last.DueAt.UnixMilli(), last.Seq} })
}

// TriedWebhook returns one of a request's webhooks that has been tried and is in a state.
func (tx *Tx) TriedWebhook(requestSeq int64, state string) (Job, error) {
	// The BETWEEN says nothing new, but keeps PostgreSQL to the request's index even where one request has most of the jobs.
	return one[Job](tx, selectJobs+`WHERE request_seq = ?1 AND request_seq BETWEEN ?1 AND ?1
		AND kind = 'webhook' AND state = ?2 AND attempts > 0 LIMIT 1`, requestSeq, state)
}

// DetachJob lets a job outlive its request if it is waiting, and reports whether it was.
func (tx *Tx) DetachJob(id string) (bool, error) {
	n, err := tx.count(`UPDATE jobs SET request_seq = NULL WHERE id = ? AND state = 'waiting'`, id)
	return n > 0, err
}

// DeleteJobs deletes some of a request's jobs, and returns how many.
func (tx *Tx) DeleteJobs(requestSeq int64, limit int) (int64, error) {
	return tx.count(`DELETE FROM jobs WHERE seq IN (SELECT seq FROM jobs WHERE request_seq = ? LIMIT ?)`, requestSeq, limit)
}

// DeleteJob deletes a job with its history.
func (tx *Tx) DeleteJob(seq int64) error { return tx.exec(`DELETE FROM jobs WHERE seq = ?`, seq) }
