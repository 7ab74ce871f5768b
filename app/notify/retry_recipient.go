package notify

import (
	"errors"

	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// forgiveFailure lets a channel write again to a recipient whose notice failed on it.
func forgiveFailure(tx *store.Tx, job store.Job) error {
	if job.State != store.JobFailed || job.Purpose == outbox.Code || !outbox.IsToRecipient(job) {
		return nil
	}
	p, err := tx.Recipient(job.SubjectSeq)
	if errors.Is(err, store.ErrNotFound) {
		return fault.New(fault.Conflict, "This notice's recipient is no longer in the request. Its status says who is asked now.")
	}
	if err != nil {
		return err
	}
	reach, failed := p.Reaches[job.Kind], lifecycle.StatusOn(&p, job.Kind) == wire.EmailFailed
	switch {
	case job.Purpose == outbox.Invitation && !failed:
		return fault.New(fault.Conflict, "This invitation has been overtaken: its recipient's link was reissued, or a reminder has brought it.")
	case !failed: // whether a reminder may still go is decided at sending
		return nil
	case job.Purpose == outbox.Invitation:
		reach.Status = string(wire.EmailQueued)
	default:
		reach.Status = string(wire.EmailOff)
	}
	p.Reaches = p.Reaches.With(job.Kind, reach)
	return tx.SetReaches(&p)
}
