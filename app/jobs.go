package app

import (
	"context"
	"crypto/x509"
	"fmt"
	"os"
	"sync"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/notify"
	"sayso/app/retention"
	"sayso/delivery"
	"sayso/delivery/webhook"
	"sayso/store"
)

// sender sets up the carriers. Only a leader reads the files that they need.
func (a *App) sender() (*notify.Sender, error) {
	c := a.config
	roots, err := readRoots(c.TLS.CAFile)
	if err != nil {
		return nil, err
	}
	n := &notify.Sender{
		Core: a.core, TakeTurn: a.limits.Notices.Take,
		Webhooks: webhook.New(webhook.Options{Allowed: c.Webhooks.AllowCIDRs, Proxy: c.Webhooks.ProxyURL, Roots: roots, UserAgent: "Sayso/" + Version()}),
	}
	n.Channels, err = a.channels(roots)
	if err != nil {
		return nil, err
	}
	server, err := a.mailServer(roots)
	if server != nil {
		n.Channels[store.JobMail] = notify.MailChannel{Server: server, Locales: a.locales, Organization: c.Organization}
	}
	return n, err
}

// readRoots returns the system's authorities with those in a file, or nil for the system's alone.
func readRoots(path string) (*x509.CertPool, error) {
	if path == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("tls.ca_file: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("tls.ca_file: %s holds no certificate in PEM", path)
	}
	return roots, nil
}

// offerToRunJobs runs the jobs whenever it is this process's turn, until ctx ends.
func (a *App) offerToRunJobs(ctx context.Context, n *notify.Sender) {
	defer n.Close()
	a.db.Join(ctx, a.instance, func(ctx context.Context) { a.runJobs(ctx, n) })
}

// runJobs does the leader's work until ctx ends.
func (a *App) runJobs(ctx context.Context, n *notify.Sender) {
	a.runsJobs.Store(true)
	defer a.runsJobs.Store(false)
	if err := a.forgetPauses(ctx); err != nil && ctx.Err() == nil {
		a.log.WarnContext(ctx, "the channels' last pauses stay on record until they run out", "error", err)
	}
	var work sync.WaitGroup
	loop := &delivery.Loop{DB: a.db, Clock: a.clock, Log: a.log, Kinds: n.Kinds(), Attempted: a.metrics.Attempt}
	work.Go(func() { loop.Run(ctx) })
	work.Go(func() { a.sweep(ctx) })
	work.Go(func() { a.keepEmptyingLog(ctx) })
	work.Wait()
}

// forgetPauses drops those of whoever ran the jobs before. A new loop tries every channel at once, and callers must not be told to wait.
func (a *App) forgetPauses(ctx context.Context) error {
	var site store.Site
	err := a.db.Read(ctx, func(tx *store.Tx) (err error) {
		site, err = tx.Site()
		return err
	})
	if err != nil || site.Pauses == "" {
		return err
	}
	return a.db.Write(ctx, (*store.Tx).DeletePauses)
}

// Purge applies retention now.
func (a *App) Purge(ctx context.Context, p identity.Principal, opts retention.PurgeOptions) (retention.Hold, error) {
	if opts.Shrink {
		if err := a.permitShrinking(ctx); err != nil {
			return retention.Hold{}, err
		}
	}
	return a.Retention.Purge(ctx, p, opts)
}

func (a *App) permitShrinking(ctx context.Context) error {
	inUse, err := a.DataInUse(ctx)
	if inUse {
		return fmt.Errorf("%s is in use, and shrinking would hold up every answer: stop the Sayso that serves it first. Nothing was changed", a.source)
	}
	return err
}

// emptyLogEvery leaves several tries within the minute in which a deleted value's key must be gone from the WAL.
const emptyLogEvery = 10 * time.Second

// keepEmptyingLog does so whoever has deleted something, and however.
func (a *App) keepEmptyingLog(ctx context.Context) {
	ticker := a.clock.NewTicker(emptyLogEvery)
	defer ticker.Stop()
	for {
		if err := a.db.EmptyLog(ctx); err != nil && ctx.Err() == nil {
			// It is no fault while a backup runs, and a full disk fails the answers, which are logged.
			a.log.DebugContext(ctx, "the WAL was not emptied", "error", err)
		}
		select {
		case <-ticker.Chan():
		case <-ctx.Done():
			return
		}
	}
}

// sweep does what the clock makes due, and sleeps until there is more.
func (a *App) sweep(ctx context.Context) {
	changed, stop := a.db.Watch(store.DeadlinesTopic())
	defer stop()
	for ctx.Err() == nil {
		next, err := a.sweepOnce(ctx)
		wake := changed
		if err != nil { // or a full disk would have it tried, and logged, at every change
			next, wake = a.clock.Now().Add(sweepAgainAfter(err)), nil
			fault.Log(ctx, a.log, err)
		}
		timer := a.clock.NewTimer(a.clock.Until(next))
		select {
		case <-wake:
		case <-timer.Chan():
		case <-ctx.Done():
		}
		timer.Stop()
	}
}

// sweepAgainAfter is short after a failure that is soon over, since expiries wait meanwhile.
func sweepAgainAfter(err error) time.Duration {
	if store.OthersMayWrite(err) {
		return 5 * time.Second
	}
	return time.Minute
}

// sweepOnce returns when more will be due. Policies come first, since one may lengthen a retention.
func (a *App) sweepOnce(ctx context.Context) (next time.Time, err error) {
	for _, chore := range []func(context.Context) error{a.Keys.ResumeEnforcing, a.Person.SeeToAbsences, a.SignIns.DeleteExpired} {
		if err := chore(ctx); err != nil {
			fault.Log(ctx, a.log, err) // which is no reason to keep what is due
		}
	}
	return a.Retention.Sweep(ctx)
}
