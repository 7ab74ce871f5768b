package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"sayso/app/disk"
	"sayso/app/guard"
	"sayso/app/health"
	"sayso/app/leader"
	"sayso/app/web"
	"sayso/store"
)

// lead starts the listener and the jobs: on a data directory for all its processes, and on a shared database as one of its nodes.
func (a *App) lead(ctx context.Context, site store.Site) (*leader.Term, error) {
	if err := a.config.CheckServing(); err != nil {
		return nil, err
	}
	gates, err := a.gatesToServe()
	if err != nil {
		return nil, err
	}
	sender, err := a.sender()
	if err != nil {
		return nil, err
	}
	secure, listening, err := a.serverTLS()
	if err != nil {
		return nil, err
	}
	listener, err := listen(ctx, &site.Listen, "listen (--listen, SAYSO_LISTEN)")
	if err != nil {
		return nil, err
	}
	site.BaseURL = cmp.Or(site.BaseURL, a.config.TLS.Scheme()+"://"+site.Listen)
	stopMetrics, err := a.monitor(ctx)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	clients := &guard.Clients{TrustedProxies: a.config.Proxies(site.Listen), Log: a.log}
	readiness := health.NewReadiness(a.db, a.source, a.clock, a.log)
	var served servedGates
	var routes http.Handler
	err = a.Keys.RecordGroups(ctx, !a.OnlyStandbys())
	if err == nil {
		err = a.Record(ctx, site)
	}
	if err == nil {
		served, err = a.openGates(ctx, gates)
	}
	if err == nil {
		routes, err = a.routes(site.BaseURL, clients, readiness, served)
	}
	if err != nil {
		served.close(0)
		stopMetrics()
		return nil, errors.Join(err, listener.Close())
	}

	served.reportTo(a.metrics)
	a.pruneSignIns(ctx)

	var farewell web.Farewell
	if a.OnlyStandbys() {
		routes = farewell.Watch(routes)
	}

	server := a.httpServer(guard.NewBodies(a.config.Limits.BodyMemory, clients).Meter(routes))
	if a.config.Limits.Enabled {
		connections := guard.LimitConnections(listener, a.config.Limits, clients)
		listener, server.ConnState, server.Handler = connections, connections.Track, connections.LimitRequests(server.Handler)
	}
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	failed := make(chan error, 1)
	ctx, stopJobs := context.WithCancel(context.WithoutCancel(ctx))
	var work sync.WaitGroup
	work.Go(func() { failed <- server.Serve(listener) })
	work.Go(func() { a.offerToRunJobs(ctx, sender) })
	a.log.InfoContext(ctx, "serving", "listen", site.Listen, "base_url", site.BaseURL, a.dataAttr(), "version", Version())
	a.warnOfFileSystem(ctx)
	listening()
	return &leader.Term{Site: site, Failed: failed, Stop: func(grace time.Duration) {
		readiness.Drain()
		farewell.Await(grace / 2)
		stopJobs()
		work.Go(func() { served.close(grace * 4 / 5) }) // so that an agent still hears of a call that is cut off
		shutDown(server, grace)
		work.Wait()
		stopMetrics()
	}}, nil
}

func (a *App) dataAttr() slog.Attr {
	if a.source.IsShared() {
		return slog.String("database", a.source.String())
	}
	return slog.String("data_dir", a.source.Dir)
}

func (a *App) warnOfFileSystem(ctx context.Context) {
	if a.source.IsShared() {
		return
	}
	found, _ := disk.FileSystemOf(a.config.DataDir) // what cannot be told is taken as fit
	if found.Fitness != disk.Fit {
		a.log.WarnContext(ctx, found.Trouble()+"; move it to a local disk", "data_dir", a.config.DataDir)
	}
}

func (a *App) httpServer(routes http.Handler) *http.Server {
	return &http.Server{
		Handler:           routes,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       guard.BodyPatience, // a body that keeps coming extends both
		WriteTimeout:      guard.ReplyPatience,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          log.New(serverLog{a.log}, "", 0),
		// These buffers are outside the bodies' budget, and by default take a megabyte each for every connection.
		HTTP2: &http.HTTP2Config{MaxReadFrameSize: 16 << 10, MaxReceiveBufferPerConnection: 256 << 10, WriteByteTimeout: time.Minute},
	}
}

// shutDown lets the requests under way finish, for as long as grace.
func shutDown(server *http.Server, grace time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close() // there is nothing further to try
	}
}
