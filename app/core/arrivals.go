package core

import (
	"container/list"
	"context"
	"sync"
	"time"
)

// arrivals are the submissions that this process has received whole, and has neither recorded nor refused yet.
type arrivals struct {
	mu        sync.Mutex
	byRequest map[int64]*arrivalQueue
}

// arrivalQueue is one request's, for as long as it has any.
type arrivalQueue struct {
	underWay list.List // of *Arrival, the earliest first
	// newest is the latest time that any of them has been recorded with.
	newest time.Time
}

// Arrival is a submission that is under way.
type Arrival struct {
	At time.Time

	all        *arrivals
	requestSeq int64
	queue      *arrivalQueue
	place      *list.Element
	over       chan struct{}
}

// Arrive notes that a submission to a request has been received. Call Done once it is recorded or refused.
func (c *Core) Arrive(requestSeq int64) *Arrival {
	all := &c.arrivals
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byRequest == nil {
		all.byRequest = map[int64]*arrivalQueue{}
	}
	queue := all.byRequest[requestSeq]
	if queue == nil {
		queue = &arrivalQueue{}
		all.byRequest[requestSeq] = queue
	}
	// The clock is read under the lock, so whoever has seen a deadline pass finds all that came before it.
	a := &Arrival{At: c.Now(), all: all, requestSeq: requestSeq, queue: queue, over: make(chan struct{})}
	a.place = queue.underWay.PushBack(a)
	return a
}

// Stamp returns the time to record the submission with, in its write. That is At, unless a later one
// was quicker to validate: then it is that one's, so that nothing ends before a response that it counts.
func (a *Arrival) Stamp() time.Time {
	a.all.mu.Lock()
	defer a.all.mu.Unlock()
	if a.At.After(a.queue.newest) {
		a.queue.newest = a.At
	}
	return a.queue.newest
}

// Done ends the arrival.
func (a *Arrival) Done() {
	a.all.mu.Lock()
	defer a.all.mu.Unlock()
	a.queue.underWay.Remove(a.place)
	if a.queue.underWay.Len() == 0 {
		delete(a.all.byRequest, a.requestSeq)
	}
	close(a.over)
}

// EarliestArrival returns the first of the submissions to a request that are under way, or nil.
func (c *Core) EarliestArrival(requestSeq int64) *Arrival {
	c.arrivals.mu.Lock()
	defer c.arrivals.mu.Unlock()
	queue := c.arrivals.byRequest[requestSeq]
	if queue == nil {
		return nil
	}
	first, _ := queue.underWay.Front().Value.(*Arrival)
	return first
}

// AwaitArrivals returns once no submission to a request that arrived before a deadline is under way.
func (c *Core) AwaitArrivals(ctx context.Context, requestSeq int64, deadline time.Time) error {
	for {
		first := c.EarliestArrival(requestSeq)
		if first == nil || !first.At.Before(deadline) {
			return nil
		}
		select {
		case <-first.over:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
