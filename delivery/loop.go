// Package delivery runs jobs: it leases those that are due, calls the handler
// of their kind, backs off after a failure and in the end gives up.
//
// Only the process that leads a data directory runs a Loop, so leases need not
// leave its memory, and after a crash every interrupted job is due at once.
package delivery

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/store"
)

const (
	maxWorkers = 256
	// Waking now and then catches a clock that was set forward.
	maxSleep = time.Minute
	// storeRetry is the pause after the store has failed.
	storeRetry = 5 * time.Second
)

// Kind is how one kind of job is run.
type Kind struct {
	Handle func(context.Context, store.Job) Outcome
	// Retries are the waits after each failure. One more failure is final.
	Retries []time.Duration
	// PerDestination is how many may be under way to one destination.
	PerDestination int
	// Limits hold for all its lanes together.
	Limits Limits
	// Urgent, if set, says which lanes go first under the Limits.
	Urgent func(store.Lane) bool
}

// Loop runs the jobs of the kinds that it knows. Others stay waiting.
type Loop struct {
	DB    *store.DB
	Clock clockwork.Clock
	Log   *slog.Logger
	Kinds map[string]Kind
	// Attempted, if set, is told of each attempt, with the job as that left it.
	Attempted func(job store.Job, took time.Duration)
}

// run is the state of a running Loop. Only its own goroutine touches it, so a
// job cannot be released between being read as waiting and being leased.
type run struct {
	*Loop
	leases   map[store.Lane]map[int64]store.Job
	busy     int
	finished chan store.Job
	workers  sync.WaitGroup
}

// Run works until ctx ends, and returns once no job is under way.
func (l *Loop) Run(ctx context.Context) {
	r := &run{Loop: l, leases: map[store.Lane]map[int64]store.Job{}, finished: make(chan store.Job, maxWorkers)}
	defer r.workers.Wait()
	queued, stop := l.DB.Watch(store.JobsTopic())
	defer stop()
	for ctx.Err() == nil {
		next, err := r.dispatch(ctx)
		if err != nil && ctx.Err() == nil {
			l.Log.ErrorContext(ctx, "cannot read the jobs", "error", err)
			next = l.Clock.Now().Add(storeRetry)
		}
		timer := l.Clock.NewTimer(l.Clock.Until(next))
		select {
		case job := <-r.finished:
			r.release(job)
		case <-queued:
		case <-timer.Chan():
		case <-ctx.Done():
		}
		timer.Stop()
		for len(r.finished) > 0 {
			r.release(<-r.finished)
		}
	}
}

// dispatch starts what is due, lane by lane, and returns when the next job will be.
// A full lane is not even read, so its backlog costs the others nothing.
func (r *run) dispatch(ctx context.Context) (next time.Time, err error) {
	now := r.Clock.Now()
	next = now.Add(maxSleep)
	err = r.DB.Read(ctx, func(tx *store.Tx) error {
		for name, kind := range r.Kinds {
			for lane := (store.Lane{Kind: name}); ; {
				if lane.Destination, err = tx.NextDestination(name, lane.Destination); errors.Is(err, store.ErrNotFound) {
					break
				} else if err != nil {
					return err
				}
				if !r.hasRoom(lane, kind) {
					continue
				}
				err := tx.EachWaitingJob(lane, func(job store.Job) bool {
					if job.DueAt.After(now) {
						next = earlier(next, job.DueAt)
						return false
					}
					r.start(ctx, kind, job)
					return r.hasRoom(lane, kind)
				})
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
	return next, err
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// hasRoom keeps half of the workers for lanes that have nothing under way, so
// that even many dead receivers cannot take them all.
func (r *run) hasRoom(lane store.Lane, kind Kind) bool {
	held := len(r.leases[lane])
	return held < kind.PerDestination && (r.busy < maxWorkers/2 || held == 0 && r.busy < maxWorkers)
}

func (r *run) start(ctx context.Context, kind Kind, job store.Job) {
	for _, other := range r.leases[job.Lane] {
		if other.Seq == job.Seq || job.Follows && other.Chain == job.Chain {
			return
		}
	}
	if r.leases[job.Lane] == nil {
		r.leases[job.Lane] = map[int64]store.Job{}
	}
	r.leases[job.Lane][job.Seq] = job
	r.busy++
	r.workers.Go(func() {
		r.work(ctx, kind, job)
		r.finished <- job
	})
}

func (r *run) release(job store.Job) {
	if delete(r.leases[job.Lane], job.Seq); len(r.leases[job.Lane]) == 0 {
		delete(r.leases, job.Lane)
	}
	r.busy--
}
