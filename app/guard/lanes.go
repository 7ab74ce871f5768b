package guard

import (
	"context"
	"slices"
	"time"
)

const (
	// A request of up to tinyBytes is parsed at once, since that takes little more than its connection does.
	tinyBytes  = 4000
	smallBytes = 64_000

	// Parsing multiplies a body: a page that shows it again by about growth, and a schema by a hundred.
	// So small bodies are parsed up to smallLane bytes at once, and large ones up to largeLane, each as at least leastLarge.
	smallLane  = 1_000_000
	largeLane  = 4_000_000
	leastLarge = 1_000_000
	growth     = 8

	// turnLength keeps a call that waits, or a caller who does not read the reply, from holding up the others.
	turnLength   = 2 * time.Second
	turnPatience = 10 * time.Second
)

// lane bounds how many bytes are parsed at once.
type lane struct {
	room, taken int64
	waiting     []*claim
}

// stage is how far a claim has come towards being parsed.
type stage int

const (
	arriving stage = iota
	queued
	inTurn
	pastTurn
)

// awaitTurn is for a request of so many bytes that has arrived whole. It reports whether that may now be parsed.
func (b *Bodies) awaitTurn(ctx context.Context, c *claim, bytes int64) bool {
	if !b.queue(c, bytes) {
		return false
	}
	if c.wake == nil {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, turnPatience)
	defer cancel()
	select {
	case <-c.wake:
	case <-ctx.Done():
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if c.stage == queued {
		b.drop(c)
	}
	return b.stands(c)
}

func (b *Bodies) queue(c *claim, bytes int64) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.resize(c, copies*bytes) {
		return false
	}
	switch {
	case bytes <= tinyBytes:
		b.drop(c)
		return true
	case bytes <= smallBytes:
		c.lane, c.weight = &b.small, bytes
	default:
		c.lane, c.weight = &b.large, min(max(bytes, leastLarge), largeLane)
	}
	c.stage, c.wake = queued, make(chan struct{})
	c.lane.waiting = append(c.lane.waiting, c)
	b.admit(c.lane)
	return true
}

// admit gives turns while the lane has room, first to whoever holds the least.
func (b *Bodies) admit(l *lane) {
	for len(l.waiting) > 0 {
		c := slices.MinFunc(l.waiting, compareShares)
		if l.taken+c.weight > l.room {
			return
		}
		l.waiting = slices.DeleteFunc(l.waiting, func(other *claim) bool { return other == c })
		l.taken += c.weight
		c.stage = inTurn
		c.turnEnd = time.AfterFunc(turnLength, func() { b.outlast(c) })
		close(c.wake)
	}
}

func (b *Bodies) endTurn(c *claim) {
	c.turnEnd.Stop()
	c.stage = pastTurn
	c.lane.taken -= c.weight
	b.admit(c.lane)
}

// outlast is for a request that is still under way when its turn ends. From then on it counts for what it may have grown to.
func (b *Bodies) outlast(c *claim) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if c.stage == inTurn {
		b.endTurn(c)
		b.resize(c, c.held/copies*growth)
	}
}
