package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"golang.org/x/time/rate"
)

const (
	// lockPatience is how long a write waits for another process.
	lockPatience = 10 * time.Second
	slowWrite    = time.Second
	pollInterval = 50 * time.Millisecond
	// Before it commits, the writer lets the goroutines run that are ready to. On a busy machine
	// they are about to write, and on an idle one there are none. More turns would keep the first waiting.
	mostYields = 3
)

// writer commits all the writes that are waiting as one group, so that they
// share the cost of syncing the disk. It never waits for a group to fill.
type writer struct {
	db       *DB
	conn     *conn
	maxGroup int
	queue    chan *write
	solos    chan *write // those that need the connection outside any transaction
	stopping chan struct{}
	stopped  chan struct{}

	slowLine rate.Sometimes // all who waited together share one
}

type write struct {
	fn   func(*Tx) error
	tx   Tx
	err  error
	done chan struct{}
}

func newWriter(db *DB, s session, maxGroup int) *writer {
	return &writer{
		db: db, conn: &conn{session: s, master: db.master}, maxGroup: maxGroup, slowLine: rate.Sometimes{Interval: slowWrite},
		queue: make(chan *write), solos: make(chan *write), stopping: make(chan struct{}), stopped: make(chan struct{}),
	}
}

func (w *writer) do(ctx context.Context, fn func(*Tx) error) error {
	began := time.Now()
	err := w.submit(ctx, w.queue, fn)
	if waited := time.Since(began); waited > slowWrite {
		w.slowLine.Do(func() {
			w.db.log.WarnContext(ctx, "writes are waiting: the disk is slow, or another process holds the database", "waited", waited.Round(time.Millisecond).String())
		})
	}
	return err
}

// alone runs fn between two groups.
func (w *writer) alone(ctx context.Context, fn func() error) error {
	return w.submit(ctx, w.solos, func(*Tx) error { return fn() })
}

func (w *writer) submit(ctx context.Context, queue chan<- *write, fn func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	job := &write{fn: fn, tx: Tx{conn: w.conn}, done: make(chan struct{})}
	select {
	case queue <- job:
	case <-ctx.Done():
		return ctx.Err()
	case <-w.stopping:
		return errClosed
	}
	<-job.done // whatever becomes of ctx: the caller must learn whether it was kept
	return job.err
}

func (w *writer) stop() {
	close(w.stopping)
	<-w.stopped
}

func (w *writer) run() {
	defer close(w.stopped)
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		select {
		case first := <-w.queue:
			w.commit(first)
			w.db.engine.tend()
		case job := <-w.solos:
			job.err = job.call()
			close(job.done)
		case <-poll.C:
			w.db.engine.poll()
		case <-w.stopping:
			return
		}
	}
}

// commit runs first, and every write that is waiting by the time that it is done.
func (w *writer) commit(first *write) {
	if err := w.db.engine.begin(); err != nil {
		w.db.engine.rollback()
		w.refuseWaiting(first, err)
		return
	}
	group, err := w.attemptWaiting(first)
	changed := changedBy(group)
	if err == nil {
		err = w.db.engine.commit(changed)
	}
	if err != nil {
		w.db.engine.rollback()
	}
	if err == nil || errors.Is(err, ErrUncertain) {
		w.db.notify(changed)
	}
	for _, job := range group {
		job.finish(err)
	}
}

// refuseWaiting fails all who waited together, or each would wait for the lock or the server again, in turn.
func (w *writer) refuseWaiting(first *write, err error) {
	var refused []*write
	for job := first; job != nil; job = w.waiting() {
		refused = append(refused, job)
	}
	for _, job := range refused {
		job.finish(err)
	}
}

func (w *writer) attemptWaiting(first *write) (group []*write, err error) {
	for job, yields := first, 0; job != nil; {
		group = append(group, job)
		err = w.db.engine.attempt(job)
		if err != nil || len(group) == w.maxGroup {
			break
		}
		job = w.waiting()
		if job == nil && yields < mostYields {
			yields++
			runtime.Gosched()
			job = w.waiting()
		}
	}
	return group, err
}

func changedBy(group []*write) (changed []Topic) {
	for _, job := range group {
		if job.err == nil {
			changed = append(changed, job.tx.changed...)
		}
	}
	return changed
}

// waiting returns a write that is waiting, or nil.
func (w *writer) waiting() *write {
	select {
	case job := <-w.queue:
		return job
	default:
		return nil
	}
}

// finish gives a caller its result. Even a refusal may rest on an earlier write of a group that is now lost.
func (job *write) finish(groupErr error) {
	job.err = cmp.Or(groupErr, job.err)
	job.tx.end()
	close(job.done)
}

// call makes an error of a panic, since nobody above the writer's goroutine would recover.
func (job *write) call() (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic in a transaction: %v\n%s", p, debug.Stack())
		}
	}()
	return job.fn(&job.tx)
}
