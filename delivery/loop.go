// Package delivery runs jobs: it leases those that are due, calls the handler
// of their kind, backs off after a failure and in the end gives up.
//
// Only one process at a time runs a Loop on a database, so leases need not
// leave its memory, and after a crash every interrupted job is due at once.
package delivery

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/store"
)

const (
	// maxWorkers is for each kind, so that one which hangs takes none from another.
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
	// PerDestination is how many may be under way to one destination. A zero is no limit.
	PerDestination int
	// Limits hold for all its lanes together.
	Limits Limits
	// Urgent, if set, says which lanes go first under the Limits. The last free connection is kept for them.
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
	queues   []*queue
	finished chan *lease
	workers  sync.WaitGroup
}

// Run works until ctx ends, and returns once no job is under way.
func (l *Loop) Run(ctx context.Context) {
	r := &run{Loop: l, finished: make(chan *lease, maxWorkers*len(l.Kinds))}
	for name, kind := range l.Kinds {
		r.queues = append(r.queues, newQueue(name, kind))
	}
	defer r.workers.Wait()
	queued, stop := l.DB.Watch(store.JobsTopic())
	defer stop()
	for ctx.Err() == nil {
		timer := l.Clock.NewTimer(l.Clock.Until(r.dispatch(ctx)))
		select {
		case finished := <-r.finished:
			finished.release()
		case <-queued:
			r.wakeAll()
		case <-timer.Chan():
			r.wakeAll()
		case <-ctx.Done():
		}
		timer.Stop()
		for len(r.finished) > 0 {
			(<-r.finished).release()
		}
	}
}

func (r *run) wakeAll() {
	for _, q := range r.queues {
		q.wake()
	}
}

// dispatch starts what may begin, and returns when more may.
func (r *run) dispatch(ctx context.Context) time.Time {
	now := r.Clock.Now()
	next := now.Add(maxSleep)
	for _, q := range r.queues {
		if !q.wakeAt.After(now) {
			r.dispatchKind(ctx, q, now)
		}
		next = earlier(next, q.wakeAt)
	}
	return next
}

// dispatchKind does not even read a kind that is full or paused, so its backlog costs the others nothing.
func (r *run) dispatchKind(ctx context.Context, q *queue, now time.Time) {
	q.wakeAt = now.Add(maxSleep)
	best := ordinary
	if q.Urgent != nil {
		best = urgent
	}
	if !q.admits(best, now) {
		return
	}
	err := r.DB.Read(ctx, func(tx *store.Tx) error {
		lanes, err := tx.WaitingLanes(q.name)
		if err != nil {
			return err
		}
		if err := r.takeTurns(ctx, tx, q, q.inTurn(lanes, urgent, now), now); err != nil {
			return err
		}
		return r.takeTurns(ctx, tx, q, q.inTurn(lanes, ordinary, now), now)
	})
	if err != nil && ctx.Err() == nil {
		r.Log.ErrorContext(ctx, "cannot read the jobs", "kind", q.name, "error", err)
		q.wakeAt = now.Add(storeRetry)
	}
}

// takeTurns starts one job of each lane, round after round, until there is no more room or no more that is due.
func (r *run) takeTurns(ctx context.Context, tx *store.Tx, q *queue, lanes []store.Lane, now time.Time) error {
	for len(lanes) > 0 {
		lane := lanes[0]
		lanes = lanes[1:]
		if !q.hasRoom(lane, now) {
			continue
		}
		othersWait := len(lanes) > 0
		err := tx.EachWaitingJob(lane, func(job store.Job) bool {
			if job.DueAt.After(now) {
				q.wakeBy(job.DueAt)
				return false
			}
			if q.holdsBack(job) {
				return true
			}
			r.start(ctx, q, job)
			if othersWait {
				lanes = append(lanes, lane)
				return false
			}
			return q.hasRoom(lane, now)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) start(ctx context.Context, q *queue, job store.Job) {
	leased := q.lease(job, r.Clock.Now())
	r.workers.Go(func() {
		leased.askedService = r.work(ctx, q, job)
		r.finished <- leased
	})
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
