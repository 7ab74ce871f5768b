package mail

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"
)

const (
	idleLife = 30 * time.Second
	// turnPatience is how long a caller waits while others have all the connections.
	turnPatience = 30 * time.Second
)

// pool bounds the open connections. Whoever has entered has at most one, and opens one only if none is idle.
type pool struct {
	clock  clockwork.Clock
	places chan struct{}

	// mu is held while an idle connection is closed, so that its successor is not opened too soon.
	mu   sync.Mutex
	idle []*idleConnection
}

type idleConnection struct {
	*connection
	expiry clockwork.Timer
}

func newPool(size int, clock clockwork.Clock) *pool {
	return &pool{clock: clock, places: make(chan struct{}, max(size, 1))}
}

func (p *pool) enter(ctx context.Context) error {
	timer := p.clock.NewTimer(turnPatience)
	defer timer.Stop()
	select {
	case p.places <- struct{}{}:
		return nil
	case <-timer.Chan():
		return &Failure{What: "every connection to the mail server is waiting for its answer", Advice: "look at the mail server's load, and at smtp.connections"}
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *pool) leave() { <-p.places }

// take returns the connection that was used last, so that spare ones expire, or nil.
func (p *pool) take() *connection {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	last := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	last.expiry.Stop()
	return last.connection
}

func (p *pool) keep(conn *connection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	kept := &idleConnection{connection: conn}
	kept.expiry = p.clock.AfterFunc(idleLife, func() { p.expire(kept) })
	p.idle = append(p.idle, kept)
}

func (p *pool) expire(kept *idleConnection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.Index(p.idle, kept); i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
		kept.quit()
	}
}

func (p *pool) closeIdle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var quitting sync.WaitGroup
	for _, kept := range p.idle {
		kept.expiry.Stop()
		quitting.Go(kept.quit)
	}
	quitting.Wait()
	p.idle = nil
}
