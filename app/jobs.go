package app

import (
	"cmp"
	"context"
	"crypto/x509"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/leader"
	"sayso/app/notify"
	"sayso/delivery"
	"sayso/delivery/mail"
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
		Core: a.core, TakeMail: a.limits.TakeMail,
		Webhooks: webhook.New(webhook.Options{Allowed: c.Webhooks.AllowCIDRs, Proxy: c.Webhooks.ProxyURL, Roots: roots, UserAgent: "Sayso/" + Version()}),
	}
	if c.SMTP.Host == "" {
		return n, nil
	}
	n.Mail = &mail.Server{
		Host: c.SMTP.Host, Port: c.SMTP.Port, TLS: c.SMTP.TLS, Username: c.SMTP.Username, Password: c.SMTP.Password, Roots: roots, From: *c.SMTP.From,
	}
	n.Mail.From.Name = cmp.Or(n.Mail.From.Name, c.Organization.Name)
	if c.SMTP.PasswordFile != "" {
		password, err := os.ReadFile(c.SMTP.PasswordFile)
		if err != nil {
			return nil, fmt.Errorf("smtp.password_file: %w", err)
		}
		n.Mail.Password = strings.Trim(string(password), "\ufeff\r\n")
	}
	return n, nil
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

// runJobs does the leader's work in the background until ctx ends.
func (a *App) runJobs(ctx context.Context, n *notify.Sender) {
	defer n.Webhooks.Close()
	var work sync.WaitGroup
	loop := &delivery.Loop{DB: a.db, Clock: a.clock, Log: a.log, Kinds: n.Kinds(), Attempted: a.metrics.Attempt}
	work.Go(func() { loop.Run(ctx) })
	work.Go(func() { a.sweep(ctx) })
	work.Go(func() { a.pruneSignIns(ctx) })
	work.Wait()
}

// Purge applies retention and compacts the files, now.
func (a *App) Purge(ctx context.Context, p identity.Principal) error {
	return a.Retention.Purge(ctx, p, func() bool { return leader.Exists(a.config.DataDir) })
}

// sweep does what the clock makes due, and sleeps until there is more.
func (a *App) sweep(ctx context.Context) {
	changed, stop := a.db.Watch(store.DeadlinesTopic())
	defer stop()
	for ctx.Err() == nil {
		next, err := a.sweepOnce(ctx)
		wake := changed
		if err != nil { // a failed compaction is too costly to try again at every change
			next, wake = a.clock.Now().Add(time.Minute), nil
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

// sweepOnce returns when more will be due. Policies come first, since one may lengthen a retention.
func (a *App) sweepOnce(ctx context.Context) (next time.Time, err error) {
	if err := a.Keys.ResumeEnforcing(ctx); err != nil {
		fault.Log(ctx, a.log, err) // on a full disk, deleting is what makes room for it
	}
	next, err = a.Retention.Sweep(ctx)
	if err != nil {
		return next, err
	}
	due, err := a.Retention.Compact(ctx)
	if !due.IsZero() && due.Before(next) {
		next = due
	}
	return next, err
}
