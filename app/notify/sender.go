package notify

import (
	"context"
	"time"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/delivery"
	"sayso/delivery/mail"
	"sayso/delivery/webhook"
	"sayso/store"
)

// Sender holds the job handlers, which only the leader runs.
type Sender struct {
	Core     *core.Core
	Webhooks *webhook.Sender
	Mail     *mail.Server // nil leaves mail waiting for a leader that has one
	// TakeMail counts a mail against the limits, or returns a fault that says when it may go.
	TakeMail func(keyID, address string) error
}

// Kinds returns the jobs that the Sender can do.
func (s *Sender) Kinds() map[string]delivery.Kind {
	kinds := map[string]delivery.Kind{
		store.JobWebhook: {Handle: s.post, Retries: s.Core.Config.Webhooks.RetrySchedule, PerDestination: webhook.PerDestination},
	}
	if s.Mail != nil {
		kinds[store.JobMail] = delivery.Kind{Handle: s.mail, PerDestination: mail.PerDestination, Retries: []time.Duration{
			5 * time.Second, 30 * time.Second, 2 * time.Minute, 5 * time.Minute, 15 * time.Minute, 30 * time.Minute,
			time.Hour, 2 * time.Hour, 4 * time.Hour, 8 * time.Hour, 12 * time.Hour, 20 * time.Hour, 24 * time.Hour,
		}}
	}
	return kinds
}

func (s *Sender) mail(ctx context.Context, job store.Job) delivery.Outcome {
	l, err := s.letter(ctx, job)
	outcome := delivery.Outcome{Skip: l.skip, Postpone: l.later}
	if err == nil && outcome.Skip == "" && outcome.Postpone.IsZero() {
		outcome, err = s.send(ctx, l, job)
	}
	if err != nil {
		return delivery.Outcome{Err: fault.Explain(ctx, s.Core.Log, err)}
	}
	outcome.Record = func(tx *store.Tx, job store.Job) error {
		if err := l.recordOutcome(tx, job, s.Core.Now()); err != nil || job.Purpose != outbox.Invitation || job.State != store.JobFailed {
			return err
		}
		return store.IgnoreMissing(s.returnSeat(tx, job))
	}
	return outcome
}

// returnSeat follows an invitation that has failed for good, in case it was a delegate's.
func (s *Sender) returnSeat(tx *store.Tx, job store.Job) error {
	r, err := lifecycle.LoadBySeq(s.Core, tx, job.RequestSeq)
	if err != nil {
		return err
	}
	p, err := tx.Recipient(job.SubjectSeq)
	if err != nil {
		return err
	}
	return r.ReturnSeat(&p)
}

func (s *Sender) send(ctx context.Context, l *letter, job store.Job) (delivery.Outcome, error) {
	message, err := s.compose(ctx, l, job)
	if err != nil {
		return delivery.Outcome{}, err
	}
	// Codes and drafts' links are counted apart, so that other mail cannot hold them back. Nor can a key hold back reports of itself.
	apart := map[string]string{outbox.Code: "code ", outbox.DraftLink: "draft "}[job.Purpose]
	if job.Purpose != outbox.AbuseReport && job.Attempts == 0 {
		if err := s.TakeMail(apart+l.key.ID, apart+wire.Mailbox(message.To.Address)); err != nil {
			// The longer it has waited, the less often it asks, or a long queue would keep the store busy.
			wait := max(fault.From(err).RetryAfter, min(s.Core.Clock.Since(job.CreatedAt)/10, time.Hour))
			l.limited = true
			return delivery.Outcome{Postpone: s.Core.Clock.Now().Add(wait)}, nil
		}
	}
	return s.Mail.Send(ctx, message), nil
}
