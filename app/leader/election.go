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
	// lead begins a term. On a data directory it is called with the leader's lock held. It must Record where it serves.
	lead         func(context.Context, store.Site) (*Term, error)
	serving      atomic.Bool
	onlyStandbys atomic.Bool
}

// NewElection returns this process's Election.
func NewElection(c *core.Core, lead func(context.Context, store.Site) (*Term, error)) *Election {
	return &Election{core: c, lead: lead}
}

// AnotherServes reports whether a process other than this one serves the links.
func (e *Election) AnotherServes(ctx context.Context) (serves bool, err error) {
	if !e.core.Config.SharesDatabase() {
		return !e.serving.Load() && Exists(e.core.Config.DataDir), nil
	}
	err = e.core.Read(ctx, func(tx *store.Tx) (err error) {
		serves, err = e.core.HasOtherNodes(tx)
		return err
	})
	return serves, err
}

// AnyServes is AnotherServes that counts this process too.
func (e *Election) AnyServes(ctx context.Context) (bool, error) {
	if e.serving.Load() {
		return true, nil
	}
	return e.AnotherServes(ctx)
}

// DataInUse is AnyServes that also counts a serve which has claimed the data directory, and does not lead yet.
func (e *Election) DataInUse(ctx context.Context) (bool, error) {
	if e.core.Config.SharesDatabase() {
		return e.AnyServes(ctx)
	}
	return InUse(e.core.Config.DataDir), nil
}

// beginTerm has this process count as serving until the term is stopped.
func (e *Election) beginTerm(ctx context.Context, site store.Site) (*Term, error) {
	e.serving.Store(true)
	term, err := e.lead(ctx, site)
	if err != nil {
		e.serving.Store(false)
		return nil, err
	}
	stop := term.Stop
	term.Stop = func(grace time.Duration) {
		stop(grace)
		e.serving.Store(false)
	}
	return term, nil
}

// OnlyStandbys reports whether this process stands by and no serve runs, so that the links work only as long as it or its like do.
func (e *Election) OnlyStandbys() bool { return e.onlyStandbys.Load() }

// Serve serves until ctx ends. On a data directory it takes over from any mcp or ask, and on a shared database
// it joins the other nodes. It calls ready with the address that it listens on.
func (e *Election) Serve(ctx context.Context, ready func(address string)) error {
	if e.core.Config.SharesDatabase() {
		return e.serveTerm(ctx, ready)
	}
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
	return e.serveTerm(ctx, ready)
}

func (e *Election) serveTerm(ctx context.Context, ready func(address string)) error {
	term, err := e.beginTerm(ctx, e.ownSite())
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
