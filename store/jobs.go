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
	Attempts         int    // since it was last queued
	Detail           string // the last error, or why it was skipped
}

const (
	jobColumns = `id, kind, destination, purpose, request_seq, subject_seq, chain, follows, state, created_at, due_at, attempts, detail`
	selectJobs = `SELECT seq, id, kind, destination, purpose, ifnull(request_seq, 0), subject_seq, chain, follows, state, created_at, due_at, attempts, detail FROM jobs `
)

func (j *Job) fields() []any {
	return []any{
		&j.Seq, &j.ID, &j.Kind, &j.Destination, &j.Purpose, &j.RequestSeq, &j.SubjectSeq, &j.Chain, &j.Follows,
		&j.State, (*millis)(&j.CreatedAt), (*millis)(&j.DueAt), &j.Attempts, &j.Detail,
	}
}

// InsertJob queues a job, and sets its Seq and State.
func (tx *Tx) InsertJob(j *Job) (err error) {
	tx.touch(JobsTopic())
	j.State = JobWaiting
	j.Seq, err = tx.insert(`INSERT INTO jobs (`+jobColumns+`) VALUES (?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?)`, j.fields()[1:]...)
	return err
}

// UpdateJob saves how a job stands. It returns ErrNotFound if the job has been deleted.
func (tx *Tx) UpdateJob(j *Job) error {
	tx.touch(DeliveriesTopic(j.RequestSeq))
	if j.State == JobWaiting {
		tx.touch(JobsTopic())
	}
	n, err := tx.count(`UPDATE jobs SET state = ?, due_at = ?, attempts = ?, detail = ? WHERE seq = ?`, j.State, millis(j.DueAt), j.Attempts, j.Detail, j.Seq)
	if err == nil && n == 0 {
		return ErrNotFound
	}
	return err
}

// JobByID returns a job.
func (tx *Tx) JobByID(id string) (Job, error) { return one[Job](tx, selectJobs+`WHERE id = ?`, id) }

// NextDestination returns the first destination after another that has waiting jobs of a kind.
func (tx *Tx) NextDestination(kind, after string) (string, error) {
	return value[string](tx, `SELECT destination FROM jobs WHERE state = 'waiting' AND kind = ? AND destination > ? ORDER BY destination LIMIT 1`, kind, after)
}

// EachWaitingJob visits a lane's waiting jobs in the order that they are due, until visit returns false.
func (tx *Tx) EachWaitingJob(lane Lane, visit func(Job) bool) error {
	return each(tx, visit, selectJobs+`WHERE state = 'waiting' AND kind = ? AND destination = ? ORDER BY due_at, seq`, lane.Kind, lane.Destination)
}

// TriedWebhook returns one of a request's webhooks that has been tried and is in a state.
func (tx *Tx) TriedWebhook(requestSeq int64, state string) (Job, error) {
	return one[Job](tx, selectJobs+`WHERE request_seq = ? AND kind = 'webhook' AND state = ? AND attempts > 0 LIMIT 1`, requestSeq, state)
}

// JobFilter narrows a list of jobs. A zero field allows all.
type JobFilter struct {
	RequestSeq int64
	Kind       string
	State      string
	Tried      bool
	Before     int64 // a seq
	Limit      int
}

// DeleteJobs deletes some of a request's jobs, and returns how many.
func (tx *Tx) DeleteJobs(requestSeq int64, limit int) (int64, error) {
	return tx.count(`DELETE FROM jobs WHERE seq IN (SELECT seq FROM jobs WHERE request_seq = ? LIMIT ?)`, requestSeq, limit)
}
