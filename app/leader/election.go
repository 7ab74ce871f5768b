package leader

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"sayso/app/core"
	"sayso/store"
)

// How long the calls under way get to finish when a leader stops, and when it yields to a serve.
const (
	shutdownGrace = 5 * time.Second
	yieldGrace    = 500 * time.Millisecond
)

// Term is one stretch of leading.
type Term struct {
	// Site is where it serves.
	Site store.Site
	// Failed receives if the serving ends by itself.
	Failed <-chan error
	// Stop lets the calls under way finish, for as long as grace.
	Stop func(grace time.Duration)
}

// Election is one process's part in it.
type Election struct {
	core *core.Core
	// lead begins a term. It is called with the leader's lock held, and must Record where it serves.
	lead         func(context.Context, store.Site) (*Term, error)
	onlyStandbys atomic.Bool
}

// NewElection returns an Election.
func NewElection(c *core.Core, lead func(context.Context, store.Site) (*Term, error)) *Election {
	return &Election{core: c, lead: lead}
}

// OnlyStandbys reports whether this process stands by and no serve runs, so that the links work only as long as it or its like do.
func (e *Election) OnlyStandbys() bool { return e.onlyStandbys.Load() }

// Serve leads until ctx ends, taking over from any mcp or ask. It calls ready with the address that it listens on.
func (e *Election) Serve(ctx context.Context, ready func(address string)) error {
	dir := e.core.Config.DataDir
	claim, office := newLock(dir, serveLock), newLock(dir, leaderLock)
	defer claim.Close()
	defer office.Close()
	if held, err := acquire(ctx, claim, 5*lockPoll); !held {
		return cmp.Or(err, fmt.Errorf("another sayso serve is using %s: stop it, or give this one another data_dir", dir))
	}
	if held, err := acquire(ctx, office, 2*shutdownGrace); !held {
		return cmp.Or(err, fmt.Errorf("a sayso mcp or ask serves %s and does not yield: stop it", dir))
	}
	term, err := e.lead(ctx, e.ownSite())
	if err != nil {
		return err
	}
	ready(term.Site.Listen)
	select {
	case <-ctx.Done():
	case err = <-term.Failed:
	}
	e.core.Drain()
	term.Stop(shutdownGrace)
	e.core.Log.InfoContext(ctx, "stopped")
	return err
}
