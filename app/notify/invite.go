package notify

import (
	"context"
	"slices"
	"time"

	"sayso/app/core"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// patience is how long a call waits to be able to say what became of its notices.
const patience = 3 * time.Second

// SendsReplacement reports whether a link that replaces a recipient's is sent to them, where the caller does not say.
func SendsReplacement(r *store.Request, p *store.Recipient) bool {
	return r.SendEmail || lifecycle.BestStatus(p) != wire.EmailOff
}

// AwaitInvitations waits briefly for the first attempts at recipients' invitations.
func AwaitInvitations(ctx context.Context, c *core.Core, recipients []store.Recipient) (waited bool) {
	if !slices.ContainsFunc(recipients, isAboutToBeInvited) {
		return false
	}
	awaitRequest(ctx, c, recipients[0].RequestSeq, outbox.Invitation)
	return true
}

// isAboutToBeInvited is false where all of a recipient's channels are paused.
func isAboutToBeInvited(p store.Recipient) bool {
	for _, reach := range p.Reaches {
		if wire.EmailStatus(reach.Status) == wire.EmailQueued && reach.DueAt.IsZero() {
			return true
		}
	}
	return false
}

func awaitRequest(ctx context.Context, c *core.Core, requestSeq int64, purpose string) {
	awaitAttempts(ctx, c, requestSeq, func(tx *store.Tx) (bool, error) { return tx.HasUntriedNotices(requestSeq, purpose) })
}

// AwaitCode waits briefly until a recipient's code has gone on one channel, or has been tried on each.
func AwaitCode(ctx context.Context, c *core.Core, p *store.Recipient) {
	awaitAttempts(ctx, c, p.RequestSeq, func(tx *store.Tx) (bool, error) {
		confirmation, err := tx.Confirmation(p.Seq)
		if err != nil || wire.EmailStatus(confirmation.EmailStatus) == wire.EmailSent {
			return false, err
		}
		return hasUntried(tx, p.Seq, outbox.Code)
	})
}

func hasUntried(tx *store.Tx, subjectSeq int64, purpose string) (bool, error) {
	jobs, err := waitingFor(tx, subjectSeq, purpose)
	return slices.ContainsFunc(jobs, func(job store.Job) bool { return job.Attempts == 0 && job.DueAt.Equal(store.AtOnce()) }), err
}

// awaitAttempts reports no failure, since one only leaves the notice showing as queued.
func awaitAttempts(ctx context.Context, c *core.Core, requestSeq int64, untried func(*store.Tx) (bool, error)) {
	deadline := c.Clock.Now().Add(patience)
	_ = c.Watch(ctx, func() (left time.Duration, err error) {
		err = c.Read(ctx, func(tx *store.Tx) error {
			waiting, err := untried(tx)
			if waiting {
				left = c.Clock.Until(deadline)
			}
			return err
		})
		return left, err
	}, store.DeliveriesTopic(requestSeq))
}
