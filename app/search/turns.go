package search

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// turns lets one search read at a time, so that searches never take more than one core and one connection.
// Each caller has one place in the queue, and so waits for no more than a stretch of every other caller's.
type turns struct {
	reading *semaphore.Weighted

	mu       sync.Mutex
	byCaller map[int64]*semaphore.Weighted // no more than there are keys
}

func newTurns() *turns {
	return &turns{reading: semaphore.NewWeighted(1), byCaller: map[int64]*semaphore.Weighted{}}
}

// take waits for a caller's turn, which lasts until done.
func (t *turns) take(ctx context.Context, caller int64) (done func(), err error) {
	place := t.placeOf(caller)
	if err := place.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if err := t.reading.Acquire(ctx, 1); err != nil {
		place.Release(1)
		return nil, err
	}
	return func() {
		t.reading.Release(1)
		place.Release(1)
	}, nil
}

func (t *turns) placeOf(caller int64) *semaphore.Weighted {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byCaller[caller] == nil {
		t.byCaller[caller] = semaphore.NewWeighted(1)
	}
	return t.byCaller[caller]
}
