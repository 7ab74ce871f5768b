// Package metrics keeps figures for Prometheus. Their labels are route patterns,
// gates' names and fixed words, so they hold nothing of any request and stay few.
package metrics

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"

	vm "github.com/VictoriaMetrics/metrics"
	"github.com/jonboulle/clockwork"

	"sayso/store"
)

// Parts are what Metrics work with.
type Parts struct {
	DB     *store.DB
	Source store.Source
	// RunsJobs reports whether this process does so now.
	RunsJobs func() bool
	Version  string
	Clock    clockwork.Clock
	Log      *slog.Logger
}

// Metrics are one process's figures. A nil *Metrics keeps none, and costs nothing.
type Metrics struct {
	parts Parts
	set   *vm.Set
	// stored are those that are read from the database. They are the same on every node, so only the one that runs the jobs shows them.
	stored *vm.Set

	mu   sync.Mutex
	mark store.Mark // how far the stored activity has been counted
	// kinds are those of job that have gauges. One stays when its last job goes, or its gauges would keep their last values.
	kinds map[string]bool
}

// New counts from now on.
func New(ctx context.Context, p Parts) (*Metrics, error) {
	vm.ExposeMetadata(true) // the library has it only for the whole process
	m := &Metrics{parts: p, set: vm.NewSet(), stored: vm.NewSet(), kinds: map[string]bool{}}
	m.gauge(fmt.Sprintf("sayso_build_info{version=%q}", p.Version), 1)
	for _, name := range activityCounters() { // a rate needs the zero that comes before the first
		m.stored.NewCounter(name)
	}
	return m, p.DB.Read(ctx, func(tx *store.Tx) (err error) {
		m.mark, err = tx.Mark()
		return err
	})
}

// Handler serves /metrics.
func (m *Metrics) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		m.scrape(r.Context(), w)
	})
	return mux
}

// scrape answers even when the database does not, which is when the other figures are wanted most.
func (m *Metrics) scrape(ctx context.Context, w io.Writer) {
	up := 1.0
	if err := m.readStore(ctx); err != nil {
		up = 0
		m.parts.Log.WarnContext(ctx, "cannot read the database for the metrics", "error", err)
	}
	m.gauge("sayso_database_up", up)
	if !m.parts.Source.IsShared() {
		m.readDisk()
	}
	runsJobs := 0.0
	if m.parts.RunsJobs() || !m.parts.Source.IsShared() {
		runsJobs = 1
		m.stored.WritePrometheus(w)
	}
	m.gauge("sayso_runs_jobs", runsJobs)
	m.set.WritePrometheus(w)
	vm.WriteGoMetrics(w)
	vm.WriteProcMetrics(w)
	vm.WriteFDMetrics(w)
}

func (m *Metrics) gauge(name string, value float64) { m.set.GetOrCreateGauge(name, nil).Set(value) }

func (m *Metrics) storedGauge(name string, value float64) {
	m.stored.GetOrCreateGauge(name, nil).Set(value)
}

// histogram reaches from a cached page to a call that waits its 50 seconds.
func (m *Metrics) histogram(name string) *vm.PrometheusHistogram {
	return m.set.GetOrCreatePrometheusHistogramExt(name, []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 15, 60})
}

// Attempt counts one attempt at a delivery.
func (m *Metrics) Attempt(job store.Job, took time.Duration) {
	if m == nil {
		return
	}
	outcome := map[string]string{store.JobDone: "delivered", store.JobWaiting: "retrying", store.JobFailed: "failed"}[job.State]
	m.set.GetOrCreateCounter(fmt.Sprintf("sayso_delivery_attempts_total{kind=%q,outcome=%q}", job.Kind, outcome)).Inc()
	m.histogram(fmt.Sprintf("sayso_delivery_duration_seconds{kind=%q}", job.Kind)).Update(took.Seconds())
}
