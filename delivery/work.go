package delivery

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"sayso/store"
)

const maxRetryAfter = time.Hour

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
	Unknown bool
	// Handle is what a channel needs to change the message that it has sent. It is stored encrypted.
	Handle string

	// With Skip, a reason, the job ends untried. With Postpone it waits until then.
	Skip     string
	Postpone time.Time

	// Record, if set, runs in the transaction that saves the job's new state.
	Record func(*store.Tx, store.Job) error
}

// work runs one job and saves what came of it.
func (l *Loop) work(ctx context.Context, kind Kind, job store.Job) {
	began := l.Clock.Now()
	outcome := l.handle(ctx, kind, job)
	if outcome.Err != nil && ctx.Err() != nil {
		return // cut off by stopping, so the next leader runs it at once
	}
	attempt := advance(&job, kind, outcome, l.Clock.Now())
	if attempt && l.Attempted != nil {
		l.Attempted(job, l.Clock.Since(began))
	}
	if outcome.Err != nil {
		l.Log.WarnContext(ctx, "delivery failed", "delivery", job.ID, "kind", job.Kind, "attempt", job.Attempts, "final", job.State == store.JobFailed, "error", outcome.Err)
	}
	save := func(tx *store.Tx) error {
		err := tx.UpdateJob(&job)
		if err == nil && attempt {
			err = tx.InsertAttempt(job.Seq, store.Attempt{At: began, Code: outcome.Code, Error: job.Detail})
		}
		if err == nil && outcome.Record != nil {
			err = outcome.Record(tx, job)
		}
		return err
	}
	// The lease is held until this is saved, or a full disk would have the job sent again and again.
	for {
		err := l.DB.Write(context.WithoutCancel(ctx), save)
		if err == nil || errors.Is(err, store.ErrNotFound) {
			return
		}
		l.Log.ErrorContext(ctx, "cannot save a delivery", "delivery", job.ID, "error", err)
		select {
		case <-ctx.Done():
			return
		case <-l.Clock.After(storeRetry):
		}
	}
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

// advance moves a job on by an outcome, and reports whether that was an attempt.
func advance(job *store.Job, kind Kind, o Outcome, now time.Time) bool {
	switch {
	case o.Skip != "":
		job.State, job.Detail = store.JobSkipped, o.Skip
		return false
	case !o.Postpone.IsZero():
		job.DueAt = o.Postpone
		return false
	case o.Err == nil:
		job.State, job.Detail = store.JobDone, ""
	case o.Final || job.Attempts >= len(kind.Retries):
		job.State, job.Detail = store.JobFailed, o.Err.Error()
	default:
		wait := max(kind.Retries[job.Attempts], min(o.RetryAfter, maxRetryAfter))
		// Up to a tenth more, so that what failed together does not come back together.
		job.DueAt, job.Detail = now.Add(wait+rand.N(wait/10+1)), o.Err.Error() //nolint:gosec // it need not be unpredictable
	}
	job.Attempts++
	return true
}
