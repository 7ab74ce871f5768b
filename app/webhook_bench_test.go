package app_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"sayso/app/ask"
	"sayso/app/wire"
	"sayso/render/locale"
)

// answerer returns a function that records an answer whose webhook goes to a handler.
func (s *site) answerer(handler http.HandlerFunc) func() {
	server := httptest.NewServer(handler)
	s.t.Cleanup(func() {
		s.stop()
		server.Close()
	})
	c := s.create(`{"title":"a","webhookUrl":"` + server.URL + `","audience":{"kind":"open","maxSubmissions":1000000}}`)
	link := must(s.Ask.Link(s.t.Context(), c.URL[len(s.url+"/r/"):]))(s.t)
	sub := ask.Submission{Decision: wire.DecisionAnswered, Data: wire.JSON(`{"answer":"hello"}`), Locale: locale.NewSet().Pick(), Zone: time.UTC}
	return func() {
		must(s.Ask.Submit(s.t.Context(), link, sub))(s.t)
	}
}

func repeat(n int, do func()) {
	const writers = 32
	var all sync.WaitGroup
	for w := range writers {
		all.Go(func() {
			for i := w; i < n; i += writers {
				do()
			}
		})
	}
	all.Wait()
}

// BenchmarkWebhookBesideADeadReceiver times an answer from its commit to a
// healthy receiver, while another hangs with 10,000 jobs due.
func BenchmarkWebhookBesideADeadReceiver(b *testing.B) {
	s := start(b, allowLoopback)
	repeat(10_000, s.answerer(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	arrived := make(chan time.Time, 1)
	answer := s.answerer(func(http.ResponseWriter, *http.Request) { arrived <- time.Now() })
	var delays []time.Duration
	for b.Loop() {
		answer()
		committed := time.Now()
		delays = append(delays, (<-arrived).Sub(committed))
	}
	slices.Sort(delays)
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "median-ms")
}

// BenchmarkWebhookBacklog drains what built up while the receiver did not answer.
func BenchmarkWebhookBacklog(b *testing.B) {
	s := start(b, allowLoopback)
	back, arrived := make(chan struct{}), make(chan struct{}, b.N)
	repeat(b.N, s.answerer(func(http.ResponseWriter, *http.Request) {
		<-back
		arrived <- struct{}{}
	}))
	b.ResetTimer()
	close(back)
	for range b.N {
		<-arrived
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "webhooks/s")
}
