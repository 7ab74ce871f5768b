package app

import (
	"context"
	"errors"
	"log"
	"net/http"
	"time"

	"sayso/app/metrics"
)

// monitor begins to keep metrics and to serve them, if metrics.listen asks for that.
func (a *App) monitor(ctx context.Context) (stop func(), err error) {
	address := a.config.Metrics.Listen
	if address == "" {
		return func() {}, nil
	}
	a.metrics, err = metrics.New(ctx, metrics.Parts{DB: a.db, Source: a.source, RunsJobs: a.runsJobs.Load, Version: Version(), Clock: a.clock, Log: a.log})
	if err != nil {
		return nil, err
	}
	listener, err := listen(ctx, &address, "metrics.listen (SAYSO_METRICS_LISTEN)")
	if err != nil {
		return nil, err
	}
	server := &http.Server{
		Handler: a.metrics.Handler(), ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
		ErrorLog: log.New(serverLog{a.log}, "", 0),
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			a.log.ErrorContext(ctx, "the metrics are no longer served", "error", err)
		}
	}()
	a.log.InfoContext(ctx, "metrics are on", "url", "http://"+address+"/metrics")
	return func() {
		_ = server.Close() // a scrape is not worth waiting for
		<-done
	}, nil
}
