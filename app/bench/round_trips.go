package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"

	"sayso/store/postgrestest"
)

// mostRoundTrips is the aim for an answer. One writer serves all nodes, so its round trips bound the answers a second.
const mostRoundTrips = 3

// errand is a kind of write whose round trips are counted.
type errand struct {
	name      string
	hasTarget bool
	// calls returns so many, each to be made once.
	calls func(s *sayso, n int) ([]call, error)
}

var errands = []errand{
	{"An answer on an open link", true, (*sayso).openAnswers},
	{"An answer on a named link", false, (*sayso).namedAnswers},
	{"An approval's decision on a named link", false, (*sayso).decisions},
}

// roundTrips counts all that the writer's connection makes, with those that take the lock and that commit.
func (b *bench) roundTrips(ctx context.Context) error {
	url, err := b.newDatabase()
	if err != nil {
		return err
	}
	network, err := postgrestest.NewNetwork(url, addedDelay)
	if err != nil {
		return err
	}
	defer network.Close()
	s, err := b.startOnPostgres(ctx, network.URL)
	if err != nil {
		return err
	}
	defer s.close()
	_, _ = fmt.Fprintln(b.out) // there is nowhere left to report it
	b.heading("The writer's round trips for each", fmt.Sprintf("With %d connections", connections), "Alone", "Target")
	for _, e := range errands {
		if !b.only.MatchString("round trips: " + e.name) {
			continue
		}
		loaded, loadedErr := e.count(s, network, b.samples(), connections)
		alone, aloneErr := e.count(s, network, 1+b.samples()/5, 1)
		if err := cmp.Or(loadedErr, aloneErr); err != nil {
			return fmt.Errorf("%s: %w", e.name, err)
		}
		target := ""
		if e.hasTarget {
			target = against(fmt.Sprint(mostRoundTrips, " under load"), loaded <= mostRoundTrips)
		}
		b.row(e.name, fmt.Sprintf("%.2f", loaded), fmt.Sprintf("%.2f", alone), target)
	}
	return nil
}

// count returns the mean of n calls, which some callers share.
func (e errand) count(s *sayso, network *postgrestest.Network, n, callers int) (float64, error) {
	calls, err := e.calls(s, n)
	if err != nil {
		return 0, err
	}
	s.settle()
	before := network.WriterRoundTrips.Load()
	errs := make([]error, callers)
	var calling sync.WaitGroup
	for caller := range callers {
		calling.Go(func() {
			for i := caller; i < n && errs[caller] == nil; i += callers {
				errs[caller] = s.once(calls[i], io.Discard)
			}
		})
	}
	calling.Wait()
	return float64(network.WriterRoundTrips.Load()-before) / float64(n), cmp.Or(errs...)
}

func (s *sayso) openAnswers(n int) ([]call, error) {
	r, err := s.create(openLink)
	return slices.Repeat([]call{r.answer()}, n), err
}

func (s *sayso) namedAnswers(n int) ([]call, error) {
	return s.callsOnNew(n, s.creation("form", ""), request.answer)
}

func (s *sayso) decisions(n int) ([]call, error) {
	const approval = `{"title":"Refund order 1042?","approval":{"reason":"It arrived broken.","details":{"order":1042,"amount":120}}}`
	creation := newCall(http.StatusCreated, http.MethodPost, "/v1/requests", approval, sendsJSON, "Authorization: Bearer "+s.key)
	return s.callsOnNew(n, creation, func(r request) call {
		return newCall(http.StatusCreated, http.MethodPost, r.link, `{"decision":"approved"}`, sendsJSON)
	})
}

// callsOnNew makes n requests, and returns a call for each.
func (s *sayso) callsOnNew(n int, creation call, on func(request) call) (calls []call, err error) {
	requests, err := s.createMany(n, creation)
	for _, r := range requests {
		calls = append(calls, on(r))
	}
	return calls, err
}
