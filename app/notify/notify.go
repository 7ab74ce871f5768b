// Package notify holds the job handlers. Each builds a webhook or a mail from
// the ids in its job, and hands it to a carrier.
package notify

import (
	"context"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/delivery"
	"sayso/delivery/mail"
	"sayso/delivery/webhook"
	"sayso/render/locale"
	"sayso/store"
)

// Notifier is what the handlers work with.
type Notifier struct {
	Service      *ask.Service
	Clock        clockwork.Clock
	Locales      *locale.Set
	Organization string
	Contact      string

	Webhooks       *webhook.Sender
	WebhookRetries []time.Duration
	Mail           *mail.Server // nil leaves mail waiting for a leader that has one
	// TakeMail counts a mail against the limits, or returns a fault that says when it may go.
	TakeMail func(keyID, address string) error
}

// Kinds returns the jobs that the Notifier can do.
func (n *Notifier) Kinds() map[string]delivery.Kind {
	kinds := map[string]delivery.Kind{
		store.JobWebhook: {Handle: n.post, Retries: n.WebhookRetries, PerDestination: webhook.PerDestination},
	}
	if n.Mail != nil {
		kinds[store.JobMail] = delivery.Kind{Handle: n.mail, PerDestination: mail.PerDestination, Retries: []time.Duration{
			5 * time.Second, 30 * time.Second, 2 * time.Minute, 5 * time.Minute, 15 * time.Minute, 30 * time.Minute,
			time.Hour, 2 * time.Hour, 4 * time.Hour, 8 * time.Hour, 12 * time.Hour, 20 * time.Hour, 24 * time.Hour,
		}}
	}
	return kinds
}

func (n *Notifier) post(ctx context.Context, job store.Job) delivery.Outcome {
	hook, err := n.Service.Hook(ctx, job)
	if err != nil {
		return delivery.Outcome{Err: n.Service.Explain(ctx, err)}
	}
	if hook.Skip != "" {
		return delivery.Outcome{Skip: hook.Skip}
	}
	return n.Webhooks.Send(ctx, webhook.Message{URL: hook.URL, ID: job.ID, Time: n.Clock.Now(), Body: hook.Body, Secrets: hook.Secrets})
}

func (n *Notifier) mail(ctx context.Context, job store.Job) delivery.Outcome {
	letter, err := n.Service.Letter(ctx, job)
	outcome := delivery.Outcome{Skip: letter.Skip, Postpone: letter.Later}
	if err == nil && outcome.Skip == "" && outcome.Postpone.IsZero() {
		outcome, err = n.send(ctx, &letter, job)
	}
	if err != nil {
		return delivery.Outcome{Err: n.Service.Explain(ctx, err)}
	}
	outcome.Record = func(tx *store.Tx, job store.Job) error { return n.Service.NoteMail(tx, &letter, job) }
	return outcome
}

func (n *Notifier) send(ctx context.Context, letter *ask.Letter, job store.Job) (delivery.Outcome, error) {
	message, err := n.compose(ctx, letter, job)
	if err != nil {
		return delivery.Outcome{}, err
	}
	// Codes are counted apart, so that other mail cannot hold them back. Nor can a key hold back reports of itself.
	apart := map[string]string{ask.PurposeCode: "code "}[job.Purpose]
	if job.Purpose != ask.PurposeReport && job.Attempts == 0 {
		if err := n.TakeMail(apart+letter.Key.ID, apart+wire.Mailbox(message.To.Address)); err != nil {
			// The longer it has waited, the less often it asks, or a long queue would keep the store busy.
			wait := max(fault.From(err).RetryAfter, min(n.Clock.Since(job.CreatedAt)/10, time.Hour))
			letter.Limited = true
			return delivery.Outcome{Postpone: n.Clock.Now().Add(wait)}, nil
		}
	}
	return n.Mail.Send(ctx, message), nil
}
