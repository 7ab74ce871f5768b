package notify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sayso/app/core"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// mailPatience is how long a call waits to be able to say what became of its mail.
const mailPatience = 3 * time.Second

func emailStatus(p *store.Recipient) wire.EmailStatus { return wire.EmailStatus(p.EmailStatus) }

// MailsReplacement reports whether a link that replaces a recipient's is mailed, where the caller does not say.
func MailsReplacement(r *store.Request, p *store.Recipient) bool {
	return r.SendEmail || emailStatus(p) != wire.EmailOff
}

// AwaitInvitations waits briefly for the first attempts at recipients' mail.
func AwaitInvitations(ctx context.Context, c *core.Core, recipients []store.Recipient) (waited bool) {
	if !slices.ContainsFunc(recipients, func(p store.Recipient) bool { return emailStatus(&p) == wire.EmailQueued }) {
		return false
	}
	awaitRequestMail(ctx, c, recipients[0].RequestSeq)
	return true
}

func awaitRequestMail(ctx context.Context, c *core.Core, requestSeq int64) {
	awaitAttempts(ctx, c, requestSeq, func(tx *store.Tx) (bool, error) { return tx.HasUntriedMail(requestSeq) })
}

// AwaitCode waits briefly for the first attempt at the mail with a recipient's code.
func AwaitCode(ctx context.Context, c *core.Core, p *store.Recipient) {
	awaitMailAbout(ctx, c, p.RequestSeq, p.Seq, outbox.Code)
}

func awaitMailAbout(ctx context.Context, c *core.Core, requestSeq, subjectSeq int64, purpose string) {
	awaitAttempts(ctx, c, requestSeq, func(tx *store.Tx) (bool, error) {
		jobs, err := tx.WaitingMail(subjectSeq, purpose)
		return slices.ContainsFunc(jobs, func(job store.Job) bool { return job.Attempts == 0 && job.DueAt.Equal(store.AtOnce()) }), err
	})
}

// awaitAttempts reports no failure, since one only leaves the mail showing as queued.
func awaitAttempts(ctx context.Context, c *core.Core, requestSeq int64, untried func(*store.Tx) (bool, error)) {
	deadline := c.Clock.Now().Add(mailPatience)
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

// MailWarnings tells of invitations that were asked for and have not gone.
func MailWarnings(recipients []store.Recipient, sendEmail bool) []string {
	var failed, queued, optedOut int
	for _, p := range recipients {
		switch status := emailStatus(&p); {
		case status == wire.EmailFailed:
			failed++
		case status == wire.EmailQueued:
			queued++
		case sendEmail && p.OptedOut && status == wire.EmailOff:
			optedOut++
		}
	}
	var warnings []string
	if failed > 0 {
		warnings = append(warnings, fmt.Sprintf("The mail server refused %d of the mails. Check those addresses, and correct them with reissue in updateRequest.", failed))
	}
	if queued > 0 {
		warnings = append(warnings, fmt.Sprintf("The mail server has not taken %d of the mails yet. They are tried again; if emailStatus stays queued, the operator sees why in sayso deliveries list.", queued))
	}
	if optedOut > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of the recipients have opted out of this key's mail, and were not emailed.", optedOut))
	}
	return warnings
}
