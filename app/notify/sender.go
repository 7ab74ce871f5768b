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
	"sayso/delivery/webhook"
	"sayso/store"
)

// perLane is how many of one key's notices of a rank are under way on a channel, unless that allows more connections.
const perLane = 4

// Sender holds the job handlers, which only the leader runs.
type Sender struct {
	Core     *core.Core
	Webhooks *webhook.Sender
	// Channels are those that are set up, by name. Without any, notices wait for a leader that has one.
	Channels map[string]delivery.Channel
	// TakeTurn counts a notice against the limits and returns the zero time, or returns when it may go.
	TakeTurn func(share, address, requestID string, deadline time.Time) time.Time
}

// Kinds returns the jobs that the Sender can do.
func (s *Sender) Kinds() map[string]delivery.Kind {
	kinds := map[string]delivery.Kind{
		store.JobWebhook: {Handle: s.post, Retries: s.Core.Config.Webhooks.RetrySchedule, PerDestination: webhook.PerDestination},
	}
	retries := []time.Duration{
		5 * time.Second, 30 * time.Second, 2 * time.Minute, 5 * time.Minute, 15 * time.Minute, 30 * time.Minute,
		time.Hour, 2 * time.Hour, 4 * time.Hour, 8 * time.Hour, 12 * time.Hour, 20 * time.Hour, 24 * time.Hour,
	}
	if len(s.Channels) == 0 {
		return kinds
	}
	for _, name := range store.ChannelKinds() {
		var limits delivery.Limits
		channel, isSetUp := s.Channels[name]
		if isSetUp {
			limits = channel.Limits()
		}
		kinds[name] = delivery.Kind{Handle: s.attempt, Retries: retries, PerDestination: max(perLane, limits.Connections), Limits: limits, Urgent: outbox.IsUrgent}
	}
	return kinds
}

// Close drops the connections that are kept for reuse.
func (s *Sender) Close() {
	s.Webhooks.Close()
	for _, channel := range s.Channels {
		channel.Close()
	}
}

// attempt tries once to send a notice, on the channel that is its job's kind. It stores a pause, so that agents can be told who must wait.
func (s *Sender) attempt(ctx context.Context, job store.Job) delivery.Outcome {
	handle := s.notify
	switch job.Purpose {
	case outbox.Ended:
		handle = s.endMessage
	case outbox.SignInLink:
		handle = s.mailSignIn
	case outbox.AbsenceNamed:
		handle = s.mailAbsence
	}
	outcome := handle(ctx, job)
	if outcome.Pause == 0 {
		return outcome
	}
	record, until := outcome.Record, s.Core.Now().Add(outcome.Pause).Truncate(time.Millisecond)
	outcome.Record = func(tx *store.Tx, job store.Job) error {
		if err := tx.SetPause(job.Kind, until); err != nil {
			return err
		}
		if record == nil {
			return nil
		}
		return record(tx, job)
	}
	return outcome
}

func (s *Sender) notify(ctx context.Context, job store.Job) delivery.Outcome {
	l, err := s.letter(ctx, job)
	if err != nil {
		return delivery.Outcome{Err: fault.Explain(ctx, s.Core.Log, err)}
	}
	outcome := delivery.Outcome{Skip: l.skip, Postpone: l.later}
	if l.skip == "" && l.later.IsZero() {
		outcome = s.send(ctx, l, job)
	}
	outcome.Record = func(tx *store.Tx, job store.Job) error { return s.record(tx, l, job, outcome.Handle) }
	return outcome
}

func (s *Sender) send(ctx context.Context, l *letter, job store.Job) delivery.Outcome {
	if s.Channels[job.Kind] == nil {
		return delivery.Outcome{Skip: skipChannelGone}
	}
	notice := s.compose(l, job)
	counted := job.Attempts > 0 || !job.RequeuedAt.IsZero()
	if !counted && job.Purpose != outbox.AbuseReport { // a key must not hold back reports of itself
		turn := s.TakeTurn(shareOf(l, job), wire.Mailbox(notice.Address), l.request.ID, deadlineOf(l, job))
		l.limited = !turn.IsZero()
		if l.limited {
			return delivery.Outcome{Postpone: turn}
		}
	}
	return s.Channels[job.Kind].Send(ctx, notice)
}

// shareOf names what a notice is counted with. Each key has its own shares, so that none can starve another, and within
// a key nothing that someone waits for is held back by forms.
func shareOf(l *letter, job store.Job) string {
	what := "forms"
	switch {
	case job.Purpose == outbox.Code || job.Purpose == outbox.DraftLink:
		what = job.Purpose
	case lifecycle.IsApproval(&l.request) && job.Purpose != outbox.OwnerNotice:
		what = "approvals"
	}
	return job.Kind + " " + l.key.ID + " " + what
}

// deadlineOf returns from when on a notice is of no use, or the zero time if it always is.
func deadlineOf(l *letter, job store.Job) time.Time {
	if job.Purpose == outbox.OwnerNotice {
		return time.Time{}
	}
	return l.request.ExpiresAt
}
