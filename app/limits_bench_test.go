package app_test

import (
	"context"
	"io"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// BenchmarkAnswerBesideAFlood times answers to named links, alone and while
// another link gets 2,000 requests a second from the same address.
func BenchmarkAnswerBesideAFlood(b *testing.B) {
	for name, senders := range map[string]int{"quiet": 0, "flooded": 8} {
		b.Run(name, func(b *testing.B) {
			s := start(b, limitsOn, "SAYSO_LIMITS_PER_KEY=1000000/1s", "SAYSO_LIMITS_PER_ADDRESS=1000000/1s")
			target := s.create(openLink).URL
			ctx, stop := context.WithTimeout(b.Context(), time.Minute)
			var flood sync.WaitGroup
			var sent atomic.Int64
			for range senders {
				flood.Go(func() { floodWith(ctx, target, &sent) })
			}
			s.eventually("the flood to pass its limit", func() bool { return senders == 0 || sent.Load() > 2000 })
			before := liveHeap()
			var times []time.Duration
			for b.Loop() {
				link := s.create(`{"title":"a"}`).Links[0].URL
				began := time.Now()
				s.answer(link, hello).is(201)
				times = append(times, time.Since(began))
			}
			stop()
			flood.Wait()
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(float64(sent.Load()), "flood-requests")
			b.ReportMetric((liveHeap()-before)/1000, "heap-growth-KB")
		})
	}
}

func floodWith(ctx context.Context, target string, sent *atomic.Int64) {
	client := &http.Client{Transport: &http.Transport{}}
	defer client.CloseIdleConnections()
	for tick := time.Tick(4 * time.Millisecond); ctx.Err() == nil; <-tick {
		if response, err := client.Get(target); err == nil {
			_, _ = io.Copy(io.Discard, response.Body)
			_ = response.Body.Close()
			sent.Add(1)
		}
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
