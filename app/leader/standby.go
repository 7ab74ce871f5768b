package leader

import (
	"cmp"
	"context"
	"errors"
	"net"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"sayso/app/config"
	"sayso/store"
)

// standby is a process that serves the links whenever no other does.
type standby struct {
	*Election
	office     *flock.Flock
	term       *Term
	suspension suspension
}

// StandBy sees to it that the links are served until stop is called: by another
// process or, when there is none, by this one. At Ctrl+Z it hands over before it stops.
//
// A shared database is left to its nodes, since its base_url does not lead to this process.
func (e *Election) StandBy(ctx context.Context) (stop func(), err error) {
	if e.core.Config.SharesDatabase() {
		return func() {}, e.warnUnlessServed(ctx)
	}
	s := &standby{Election: e, office: newLock(e.core.Config.DataDir, leaderLock), suspension: catchSuspension()}
	if err := s.begin(ctx); err != nil {
		s.suspension.release()
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.watch(ctx)
	}()
	return func() {
		cancel()
		<-done
		e.core.Drain()
		s.resign(shutdownGrace)
		s.suspension.release()
	}, nil
}

func (e *Election) warnUnlessServed(ctx context.Context) error {
	served, err := e.Served(ctx)
	if err == nil && !served {
		e.core.Log.WarnContext(ctx, "no node serves this database, so no link works and nothing is sent until sayso serve runs")
	}
	return err
}

// begin returns once some leader, perhaps this process, has said where links lead.
func (s *standby) begin(ctx context.Context) error {
	for tries := 0; ; tries++ {
		if err := s.takeOver(ctx, s.ownSite()); err != nil || s.term != nil {
			return err
		}
		// A leader that has only just got the lock has not recorded its address yet.
		site, err := s.recordedSite(ctx)
		if err != nil {
			return err
		}
		if own := s.ownSite(); site.BaseURL != "" && tries > 0 {
			lacksChannel := slices.ContainsFunc(own.Channels(), func(channel string) bool { return !site.Has(channel) })
			if own.BaseURL != "" && own.BaseURL != site.BaseURL || lacksChannel {
				s.core.Log.WarnContext(ctx, "another process serves this data directory, so its base_url, smtp and channels hold in place of this one's", "base_url", site.BaseURL)
			}
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lockPoll):
		}
	}
}

func (s *standby) takeOver(ctx context.Context, site store.Site) (err error) {
	if s.serveRuns() {
		return nil
	}
	if held, err := s.office.TryLock(); !held {
		return err
	}
	s.term, err = s.beginTerm(ctx, site)
	if err != nil {
		return errors.Join(err, s.office.Unlock())
	}
	return nil
}

// serveRuns looks, and notes the result for OnlyStandbys.
func (s *standby) serveRuns() bool {
	runs := isHeld(s.core.Config.DataDir, serveLock)
	s.onlyStandbys.Store(!runs)
	return runs
}

// stepAside stops the process once it holds nothing that another could wait for: the
// leader's lock, the address, a write or a read. It returns when the process is continued.
func (s *standby) stepAside(ctx context.Context) {
	s.resign(yieldGrace)
	_ = s.core.DB.Pause(ctx, func() { s.suspension.suspend(ctx) }) // it fails only if the process is ending
}

func (s *standby) resign(grace time.Duration) {
	if s.term != nil {
		s.term.Stop(grace)
		s.term = nil
	}
	_ = s.office.Close() // the lock goes with the process anyway
}

func (s *standby) watch(ctx context.Context) {
	poll := time.NewTicker(lockPoll)
	defer poll.Stop()
	var complained bool
	for {
		select {
		case <-ctx.Done():
			return
		case received := <-s.suspension.signals:
			if asksToSuspend(received) {
				s.stepAside(ctx)
			}
		case <-poll.C:
		}
		if s.term == nil {
			err := s.takeOver(ctx, s.inheritedSite(ctx))
			if err != nil && !complained && ctx.Err() == nil {
				s.core.Log.ErrorContext(ctx, "nothing serves the links", "error", err)
			}
			complained = err != nil
		} else if s.serveRuns() {
			s.core.Log.InfoContext(ctx, "yielding to sayso serve")
			s.resign(yieldGrace)
		}
	}
}

// inheritedSite keeps the last leader's address, to which the links already
// given out lead. It does not open a public one that this process was not set up for.
func (s *standby) inheritedSite(ctx context.Context) store.Site {
	site := s.ownSite()
	last, err := s.recordedSite(ctx)
	if host, _, _ := net.SplitHostPort(last.Listen); err == nil && config.IsLoopback(host) {
		site.Listen, site.BaseURL = last.Listen, cmp.Or(site.BaseURL, last.BaseURL)
	}
	return site
}
