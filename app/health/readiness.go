package health

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/disk"
	"sayso/store"
)

const (
	// A trial costs a sync of the disk and anyone may ask, so all who ask within trialLife share one.
	trialLife = time.Second
	// trialPatience is for the disk and other processes, so it goes by the real clock.
	trialPatience = time.Second
	// With less than leastFree, a write succeeds only while it fits the room that the write-ahead log has already.
	leastFree = 1_000_000
)

// Why a server is not ready. Anyone may read these, so they name no path.
var (
	errStopping = errors.New("the server is stopping")
	errStuck    = fmt.Errorf("a write has waited for over %s: another process holds the database's lock, or the database is stalled", trialPatience)
	errDiskFull = errors.New("the disk is full")
	errNewer    = errors.New("a newer release of Sayso has migrated the database")
	errFailed   = errors.New("a write failed; the log says why")
)

// Readiness serves /readyz, by trying a write.
type Readiness struct {
	db     *store.DB
	source store.Source
	clock  clockwork.Clock
	log    *slog.Logger
	// stopping ends when the server begins to stop.
	stopping context.Context
	stop     context.CancelFunc

	mu   sync.Mutex
	last *trial
}

type trial struct {
	deadline time.Time
	done     chan struct{}
	// These are set once it is done.
	err     error
	endedAt time.Time
}

// NewReadiness returns a Readiness that writes only when it is asked.
func NewReadiness(db *store.DB, source store.Source, clock clockwork.Clock, log *slog.Logger) *Readiness {
	r := &Readiness{db: db, source: source, clock: clock, log: log}
	r.stopping, r.stop = context.WithCancel(context.Background())
	return r
}

// Drain makes it unready for good.
func (r *Readiness) Drain() { r.stop() }

func (r *Readiness) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	if err := r.check(); err != nil {
		w.Header().Set("Retry-After", "5")
		http.Error(w, "not ready: "+err.Error(), http.StatusServiceUnavailable)
		return
	}
	_, _ = fmt.Fprintln(w, "ok") // the prober has gone
}

func (r *Readiness) check() error {
	if r.stopping.Err() != nil {
		return errStopping
	}
	t := r.current()
	select {
	case <-t.done:
	case <-r.stopping.Done():
	case <-time.After(time.Until(t.deadline)):
	}
	switch {
	case r.stopping.Err() != nil:
		return errStopping
	case !t.isDone():
		return errStuck
	}
	return t.err
}

func (t *trial) isDone() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// current returns the trial that is under way or has just ended, and begins one if there is none.
func (r *Readiness) current() *trial {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.last
	if before != nil && (!before.isDone() || r.clock.Since(before.endedAt).Abs() < trialLife) {
		return before
	}
	t := &trial{deadline: time.Now().Add(trialPatience), done: make(chan struct{})}
	r.last = t
	wasReady := before == nil || before.err == nil
	go func() {
		defer close(t.done)
		cause := r.write()
		if cause != nil && wasReady && r.stopping.Err() == nil {
			r.log.Warn("not ready, since a write fails", "error", cause)
		}
		t.err, t.endedAt = publicReason(cause), r.clock.Now()
	}()
	return t
}

func (r *Readiness) write() error {
	if !r.source.IsShared() && isFull(r.source.Dir) {
		return errDiskFull
	}
	return r.db.Write(r.stopping, (*store.Tx).WriteTrial)
}

func isFull(dir string) bool {
	free, err := disk.Free(dir)
	return err == nil && free < leastFree
}

func publicReason(cause error) error {
	switch {
	case cause == nil, errors.Is(cause, errDiskFull):
		return cause
	case errors.Is(cause, store.ErrNewer):
		return errNewer
	}
	return errFailed
}
