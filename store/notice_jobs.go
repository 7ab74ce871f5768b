package store

// WaitingMail returns the mail that is waiting for a recipient, for one purpose.
func (tx *Tx) WaitingMail(recipientSeq int64, purpose string) ([]Job, error) {
	return all[Job](tx, selectJobs+`WHERE kind = 'mail' AND state = 'waiting' AND subject_seq = ? AND purpose = ?`, recipientSeq, purpose)
}

// WaitingMailOfRequest returns all the mail that is waiting for a request, in the order that it was queued.
func (tx *Tx) WaitingMailOfRequest(requestSeq int64) ([]Job, error) {
	return all[Job](tx, selectJobs+`WHERE request_seq = ? AND kind = 'mail' AND state = 'waiting' ORDER BY seq`, requestSeq)
}

// DropMail deletes the mail that is waiting for a recipient, for some purposes.
func (tx *Tx) DropMail(recipientSeq int64, purposes ...string) error {
	for _, purpose := range purposes {
		if err := tx.exec(`DELETE FROM jobs WHERE kind = 'mail' AND state = 'waiting' AND subject_seq = ? AND purpose = ?`, recipientSeq, purpose); err != nil {
			return err
		}
	}
	return nil
}

// HasUntriedMail reports whether a request has mail that is to go at once and has not been tried.
func (tx *Tx) HasUntriedMail(requestSeq int64) (bool, error) {
	return value[bool](tx, `SELECT EXISTS (SELECT 1 FROM jobs
		WHERE request_seq = ? AND kind = 'mail' AND state = 'waiting' AND attempts = 0 AND due_at = ?)`, requestSeq, millis(AtOnce()))
}

// SkipMail ends untried the mail that is waiting for a request, for one purpose.
func (tx *Tx) SkipMail(requestSeq int64, purpose, why string) error {
	return tx.exec(`UPDATE jobs SET state = 'skipped', detail = ? WHERE request_seq = ? AND kind = 'mail' AND state = 'waiting' AND purpose = ?`, why, requestSeq, purpose)
}
