package core

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"sayso/app/fault"
	"sayso/store"
)

// waits are the calls that are waiting for something to happen.
type waits struct {
	mu        sync.Mutex
	byKey     map[int64]int
	draining  chan struct{}
	drainOnce sync.Once
}

// Drain answers everyone who is waiting, and lets nobody wait from now on.
func (c *Core) Drain() { c.waits.drainOnce.Do(func() { close(c.waits.draining) }) }

// IsDraining reports whether Drain has been called.
func (c *Core) IsDraining() bool {
	select {
	case <-c.waits.draining:
		return true
	default:
		return false
	}
}

// Watch calls look, and again whenever a topic changes or the time that look
// returned has passed. It ends when that time is not positive, or on draining.
func (c *Core) Watch(ctx context.Context, look func() (time.Duration, error), topics ...store.Topic) error {
	changed, stop := c.DB.Watch(topics...)
	defer stop()
	for {
		left, err := look()
		if err != nil || left <= 0 {
			return err
		}
		timer := c.Clock.NewTimer(left)
		select {
		case <-changed:
		case <-timer.Chan():
		case <-c.waits.draining:
			timer.Stop()
			return nil
		case <-ctx.Done():
			timer.Stop()
			return ctx.Err()
		}
		timer.Stop()
	}
}

// BeginWait counts a call that waits against its key's limit, until done.
func (c *Core) BeginWait(keySeq int64) (done func(), err error) {
	w := &c.waits
	w.mu.Lock()
	defer w.mu.Unlock()
	if limits := c.Config.Limits; limits.Enabled && w.byKey[keySeq] >= limits.WaitsPerKey {
		return nil, &fault.Error{
			Code: fault.RateLimited, RetryAfter: 5 * time.Second,
			Detail: "This key has too many calls waiting (limits.waits_per_key). One call to /v1/events waits for all its requests.",
		}
	}
	w.byKey[keySeq]++
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.byKey[keySeq]--
	}, nil
}

// Aside runs a read for a caller that goes on to wait. It has a goroutine of its own,
// or each of thousands of waiters would keep the deep stack that SQLite needs.
func Aside(read func() error) (err error) {
	var done sync.WaitGroup
	done.Go(func() {
		defer func() {
			if p := recover(); p != nil { // nothing above this goroutine would
				err = fmt.Errorf("panic in a read: %v\n%s", p, debug.Stack())
			}
		}()
		err = read()
	})
	done.Wait()
	return err
}
