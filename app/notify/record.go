package notify

import (
	"errors"
	"slices"
	"time"

	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/delivery"
	"sayso/store"
)

// record notes what became of a letter. It runs in the write that saves the job, and much may have changed since the letter was read.
func (s *Sender) record(tx *store.Tx, l *letter, job store.Job, handle string) error {
	if job.State == store.JobSkipped && job.Detail == skipChannelGone {
		if err := s.handOver(tx, job); err != nil {
			return err
		}
	}
	if l.recipient.Seq == 0 {
		return nil
	}
	status := statusAfter(job, l.limited)
	if job.Purpose == outbox.Code {
		return recordCode(tx, l, status)
	}
	if handle != "" {
		if err := s.keepMessage(tx, l, job, handle); err != nil {
			return err
		}
	}
	if job.Purpose == outbox.DraftLink {
		return store.IgnoreMissing(recordDraftLink(tx, l, status))
	}
	return store.IgnoreMissing(s.recordReach(tx, l, job, status))
}

func statusAfter(job store.Job, limited bool) wire.EmailStatus {
	switch {
	case job.State == store.JobSkipped && job.Detail == delivery.SkipUnknown:
		return wire.EmailUnknown
	case job.State == store.JobDone:
		return wire.EmailSent
	case job.State == store.JobFailed:
		return wire.EmailFailed
	case job.State == store.JobSkipped:
		return wire.EmailOff
	case limited:
		return wire.EmailLimit
	}
	return wire.EmailQueued
}

func recordCode(tx *store.Tx, l *letter, status wire.EmailStatus) error {
	confirmation, err := tx.Confirmation(l.recipient.Seq)
	if err != nil || l.held.ID == "" || confirmation.ID != l.held.ID { // nobody waits for it any longer
		return err
	}
	if status == wire.EmailOff { // it ran out before it could go
		status = wire.EmailFailed
	}
	status, err = overAllChannels(tx, l.recipient.Seq, outbox.Code, wire.EmailStatus(confirmation.EmailStatus), status)
	return errors.Join(err, tx.SetCodeStatus(l.recipient.Seq, l.held.ID, string(status)))
}

func recordDraftLink(tx *store.Tx, l *letter, status wire.EmailStatus) error {
	draft, err := tx.Draft(l.draft.Seq)
	if err != nil {
		return err
	}
	status, err = overAllChannels(tx, draft.Seq, outbox.DraftLink, wire.EmailStatus(draft.EmailStatus), status)
	return errors.Join(err, tx.SetDraftEmailStatus(draft.Seq, string(status)))
}

// overAllChannels returns the one status of a notice that may go on several channels, from what it was and what one of them has just done.
func overAllChannels(tx *store.Tx, subjectSeq int64, purpose string, before, latest wire.EmailStatus) (wire.EmailStatus, error) {
	if before == wire.EmailSent || latest == wire.EmailSent {
		return wire.EmailSent, nil
	}
	if latest.OnItsWay() {
		return latest, nil
	}
	waiting, err := waitingFor(tx, subjectSeq, purpose)
	switch {
	case len(waiting) > 0:
		return before, err
	case latest == wire.EmailUnknown:
		return wire.EmailFailed, err
	}
	return latest, err
}

// waitingFor returns the notices about a subject that wait on any channel, for some purposes.
func waitingFor(tx *store.Tx, subjectSeq int64, purposes ...string) ([]store.Job, error) {
	jobs, err := tx.WaitingNotices(subjectSeq)
	return slices.DeleteFunc(jobs, func(job store.Job) bool { return !slices.Contains(purposes, job.Purpose) }), err
}

func (s *Sender) recordReach(tx *store.Tx, l *letter, job store.Job, status wire.EmailStatus) error {
	p, err := tx.Recipient(l.recipient.Seq)
	if err != nil || p.LinkCounter != l.recipient.LinkCounter {
		return err
	}
	reach := p.Reaches[job.Kind]
	switch now := s.Core.Now(); {
	case status == wire.EmailSent:
		reach = afterSending(reach, job, now)
	case job.Purpose == outbox.Invitation:
		reach.Status = string(status)
		reach.DueAt, err = nextAttemptAt(tx, job, now)
		if err != nil {
			return err
		}
	case status.Undeliverable() && reach.SentAt.IsZero(): // a reminder that fails does not undo an invitation that has gone
		reach.Status = string(status)
	default:
		return nil
	}
	p.Reaches = p.Reaches.With(job.Kind, reach)
	if err := tx.SetReaches(&p); err != nil {
		return err
	}
	if job.Purpose != outbox.Invitation || !lifecycle.BestStatus(&p).Undeliverable() {
		return nil
	}
	r, err := lifecycle.LoadBySeq(s.Core, tx, p.RequestSeq)
	if err != nil {
		return err
	}
	return r.ReturnSeat(&p)
}

// nextAttemptAt returns the zero time for a job that has ended or is tried again at once.
func nextAttemptAt(tx *store.Tx, job store.Job, now time.Time) (time.Time, error) {
	switch {
	case job.State != store.JobWaiting:
		return time.Time{}, nil
	case job.DueAt.After(now):
		return job.DueAt.UTC().Truncate(time.Millisecond), nil
	}
	site, err := tx.Site()
	return site.PausedUntil(job.Kind, now), err
}

// afterSending counts an invitation or a reminder that has gone.
func afterSending(reach store.Reach, job store.Job, now time.Time) store.Reach {
	reach.Status, reach.SentAt, reach.DueAt = string(wire.EmailSent), now, time.Time{}
	if job.Purpose != outbox.Invitation {
		reach.RemindedAt = now
		reach.Reminders++
	}
	return reach
}
