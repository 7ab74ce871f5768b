package notify

import (
	"errors"

	"sayso/app/fault"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// forgiveFailure lets a recipient whose mail failed be written to again.
func forgiveFailure(tx *store.Tx, job store.Job) error {
	if job.State != store.JobFailed || job.Purpose == outbox.Code || !outbox.IsToRecipient(job) {
		return nil
	}
	p, err := tx.Recipient(job.SubjectSeq)
	status := wire.EmailSent
	switch {
	case errors.Is(err, store.ErrNotFound):
		return fault.New(fault.Conflict, "This mail's recipient is no longer in the request. Its status says who is asked now.")
	case err != nil:
		return err
	case emailStatus(&p) != wire.EmailFailed:
		return fault.New(fault.Conflict, "This mail has been overtaken: its recipient's link was reissued, or another mail has reached them.")
	case job.Purpose == outbox.Invitation:
		status = wire.EmailQueued
	case p.MailedAt.IsZero():
		status = wire.EmailOff
	}
	p.EmailStatus = string(status)
	return tx.UpdateMailing(&p)
}
