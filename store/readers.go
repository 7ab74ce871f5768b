package store

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/semaphore"
)

// readers are the connections that cannot write. Each is opened when all others are busy.
type readers struct {
	db    *DB
	size  int64
	turns *semaphore.Weighted

	mu     sync.Mutex
	idle   []*conn // the one that was used last is last
	closed bool
}

func newReaders(db *DB, size int) *readers {
	return &readers{db: db, size: int64(size), turns: semaphore.NewWeighted(int64(size))}
}

// lend gives fn one of them, outside any transaction.
func (r *readers) lend(ctx context.Context, fn func(*conn) error) error {
	if err := r.turns.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.turns.Release(1)
	c, err := r.take()
	if err != nil {
		return err
	}
	defer r.putBack(c)
	return fn(c)
}

func (r *readers) take() (*conn, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, errClosed
	}
	if last := len(r.idle) - 1; last >= 0 {
		c := r.idle[last]
		r.idle = r.idle[:last]
		return c, nil
	}
	s, err := r.db.engine.openReader()
	return &conn{session: s, master: r.db.master}, err
}

func (r *readers) putBack(c *conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.idle = append(r.idle, c)
}

// holdAll waits for the reads under way, and lets none begin until during has returned.
func (r *readers) holdAll(ctx context.Context, during func() error) error {
	if err := r.turns.Acquire(ctx, r.size); err != nil {
		return err
	}
	defer r.turns.Release(r.size)
	return during()
}

func (r *readers) close() error {
	return r.holdAll(context.Background(), func() (err error) {
		for _, c := range r.idle {
			err = errors.Join(err, c.close())
		}
		r.idle, r.closed = nil, true
		return err
	})
}
