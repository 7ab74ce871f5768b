package store

// onAChannel names every kind of job but webhooks, so that an index passes over those.
const onAChannel = `kind IN ('mail', 'slack', 'mattermost', 'teams', 'ntfy', 'bridge')`

// ChannelKinds returns every kind of job but webhooks.
func ChannelKinds() []string { return JobKinds()[1:] }

// ChannelsOfNotice returns those on which a job's notice was queued. Its jobs were inserted one after the other.
func (tx *Tx) ChannelsOfNotice(job Job) (channels []string, err error) {
	others := int64(len(ChannelKinds()) - 1)
	jobs, err := all[Job](tx, selectJobs+`NOT INDEXED WHERE seq BETWEEN ? AND ? AND purpose = ? AND subject_seq = ? AND chain = ? AND created_at = ? ORDER BY seq`,
		job.Seq-others, job.Seq+others, job.Purpose, job.SubjectSeq, job.Chain, millis(job.CreatedAt))
	for _, sibling := range jobs {
		channels = append(channels, sibling.Kind)
	}
	return channels, err
}

// WaitingNotices returns the notices that are waiting on any channel and have a subject, in the order that they were queued.
// Subjects of different kinds share their seqs, so the caller goes by the purpose.
func (tx *Tx) WaitingNotices(subjectSeq int64) ([]Job, error) {
	return all[Job](tx, selectJobs+`WHERE kind != 'webhook' AND state = 'waiting' AND subject_seq = ? ORDER BY seq`, subjectSeq)
}

// DropNotices deletes the notices that are waiting and have a subject, for some purposes.
func (tx *Tx) DropNotices(subjectSeq int64, purposes ...string) error {
	for _, purpose := range purposes {
		if err := tx.exec(`DELETE FROM jobs WHERE kind != 'webhook' AND state = 'waiting' AND subject_seq = ? AND purpose = ?`, subjectSeq, purpose); err != nil {
			return err
		}
	}
	return nil
}

// HasUntriedNotices reports whether a request has a notice for a purpose that is to go at once and has not been tried.
func (tx *Tx) HasUntriedNotices(requestSeq int64, purpose string) (bool, error) {
	return value[bool](tx, `SELECT EXISTS (SELECT 1 FROM jobs INDEXED BY jobs_by_request
		WHERE request_seq = ? AND `+onAChannel+` AND state = 'waiting' AND attempts = 0 AND due_at = ? AND purpose = ?)`, requestSeq, millis(AtOnce()), purpose)
}

// SkipNotices ends untried some of the notices that are waiting for a request, for one purpose.
func (tx *Tx) SkipNotices(requestSeq int64, purpose, why string, limit int) error {
	return tx.exec(`UPDATE jobs SET state = 'skipped', detail = ? WHERE seq IN (SELECT seq FROM jobs INDEXED BY jobs_by_request
		WHERE request_seq = ? AND `+onAChannel+` AND state = 'waiting' AND purpose = ? LIMIT ?)`, why, requestSeq, purpose, limit)
}

// DetachNotices lets some of a request's waiting notices for a purpose outlive it, and returns how many.
func (tx *Tx) DetachNotices(requestSeq int64, purpose string, limit int) (int64, error) {
	return tx.count(`UPDATE jobs SET request_seq = NULL WHERE seq IN (SELECT seq FROM jobs INDEXED BY jobs_by_request
		WHERE request_seq = ? AND `+onAChannel+` AND state = 'waiting' AND purpose = ? LIMIT ?)`, requestSeq, purpose, limit)
}
