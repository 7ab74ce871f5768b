package delivery

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"sayso/store"
)

const (
	maxRetryAfter = time.Hour
	// An Outcome's Pause is held between these.
	minPause, maxPause = time.Second, time.Hour
	// A job that has been due for this long is given up at its next pause.
	maxHeldByPauses = 72 * time.Hour
)

// SkipUnknown is the Detail of a job whose Outcome was Unknown.
const SkipUnknown = "this channel does not know the address"

// Outcome is what came of running a job. The zero Outcome is a success.
type Outcome struct {
	// Code is the receiver's status, if it gave one.
	Code int
	// Err is stored and logged, so it must hold nothing personal.
	Err error
	// Final says that trying again is of no use. RetryAfter is the receiver's wish.
	Final      bool
	RetryAfter time.Duration
	// Pause says that the service takes nothing at all for that long, as after a 429. It comes with an Err, and costs the job no retry.
	Pause time.Duration

	// Unknown says that a channel has nobody with the address. The job ends as skipped.
	// With no Code, the channel knew that without asking its service, so it takes nothing from the pace.
	Unknown bool
	// Handle is what a channel needs to change the message that it has sent. It is stored encrypted.
	Handle string

	// With Skip, a reason, the job ends untried. With Postpone it waits until then.
	Skip     string
	Postpone time.Time

	// Record, if set, runs in the transaction that saves the job's new state, and is given the job as it is saved.
	// If the job's row was deleted meanwhile, Record runs only after a success, and the job is marked as Deleted.
	// An ErrNotFound from it is no failure.
	Record func(*store.Tx, store.Job) error
}

func (o Outcome) askedService() bool { return o.isAttempt() || o.Unknown && o.Code != 0 }

// isAttempt reports whether it belongs in the job's history.
func (o Outcome) isAttempt() bool { return o.Skip == "" && o.Postpone.IsZero() && !o.Unknown }

// work runs one job and saves what came of it.
func (l *Loop) work(ctx context.Context, q *queue, job store.Job) (askedService bool) {
	began := l.Clock.Now()
	outcome := l.handle(ctx, q.Kind, job)
	if outcome.Err != nil && ctx.Err() != nil {
		return true // cut off by stopping, so the next leader runs it at once
	}
	now := l.Clock.Now()
	if errors.Is(outcome.Err, store.ErrUnavailable) { // which is not the receiver's failure, and so costs no retry
		outcome = Outcome{Postpone: now.Add(storeRetry)}
	}
	if outcome.Pause > 0 {
		q.pause.extend(now.Add(min(max(outcome.Pause, minPause), maxPause)))
	}
	leased := job
	advance(&job, q.Kind, outcome, now)
	if outcome.isAttempt() && l.Attempted != nil {
		l.Attempted(job, now.Sub(began))
	}
	if outcome.isAttempt() && outcome.Err != nil {
		l.Log.WarnContext(ctx, "delivery failed", "delivery", job.ID, "kind", job.Kind, "attempt", job.Attempts, "final", job.State == store.JobFailed, "error", outcome.Err)
	}
	l.keepSaving(ctx, job, func(tx *store.Tx) error { return save(tx, leased, job, outcome, began) })
	return outcome.askedService()
}

func (l *Loop) handle(ctx context.Context, kind Kind, job store.Job) (outcome Outcome) {
	defer func() {
		if p := recover(); p != nil {
			l.Log.ErrorContext(ctx, "panic in a job", "delivery", job.ID, "panic", p, "stack", string(debug.Stack()))
			outcome = Outcome{Err: errors.New("something went wrong in Sayso")}
		}
	}()
	return kind.Handle(ctx, job)
}

// advance moves a job on by an outcome.
func advance(job *store.Job, kind Kind, o Outcome, now time.Time) {
	switch {
	case o.Skip != "":
		job.State, job.Detail = store.JobSkipped, o.Skip
	case !o.Postpone.IsZero():
		job.DueAt, job.HeldSince = o.Postpone, time.Time{}
	case o.Unknown:
		job.State, job.Detail, job.TriedAt = store.JobSkipped, SkipUnknown, now
	case o.Err == nil:
		job.State, job.Detail, job.TriedAt = store.JobDone, "", now
		job.Attempts++
	default:
		job.Detail, job.TriedAt = o.Err.Error(), now
		backOff(job, kind, o, now)
	}
}

// backOff has a job that failed wait for its next attempt, or gives it up.
func backOff(job *store.Job, kind Kind, o Outcome, now time.Time) {
	heldSince := cmp.Or(job.HeldSince, later(job.DueAt, later(job.CreatedAt, job.RequeuedAt)))
	if o.Pause > 0 && !o.Final && now.Sub(heldSince) < maxHeldByPauses {
		// It goes behind all that are due. Were it itself what the service refuses, it would otherwise keep them from being tried.
		job.DueAt, job.HeldSince = now, heldSince
		job.Attempts = max(job.Attempts, 1)
		return
	}
	job.HeldSince = time.Time{}
	if o.Pause > 0 || o.Final || job.Failures >= len(kind.Retries) {
		job.State = store.JobFailed
	} else {
		wait := max(kind.Retries[job.Failures], min(o.RetryAfter, maxRetryAfter))
		// Up to a tenth more, so that what failed together does not come back together.
		job.DueAt = now.Add(wait + rand.N(wait/10+1)) //nolint:gosec // it need not be unpredictable
	}
	job.Attempts++
	job.Failures++
}
