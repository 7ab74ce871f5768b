package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"
)

// statusPage is how many responses a timed status has.
const statusPage = perRequest

// measureCalls takes the median time of the calls that must not slow down as the data grows.
func (b *bench) measureCalls(ctx context.Context, t *trial, answered request) (figures []figure, err error) {
	cookie, err := t.signIn(ctx)
	if err != nil {
		return nil, err
	}
	dashboard := func(path string) load { return load{call: newCall(http.StatusOK, http.MethodGet, path, "", cookie)} }
	for _, c := range []struct {
		name string
		load load
	}{
		{"A status page", load{call: t.get(t.full.path(fmt.Sprintf("/status?limit=%d", statusPage)))}},
		{"A list page", load{call: t.get("/v1/requests")}},
		{"A list page of a status that none has", load{call: t.get("/v1/requests?status=closed")}},
		{"The dashboard: overview", dashboard("/admin")},
		{"The dashboard: requests", dashboard("/admin/requests")},
		{"The dashboard: one request", dashboard("/admin/requests/" + t.full.id)},
		{"The dashboard: deliveries", dashboard("/admin/deliveries")},
		{"The dashboard: keys", dashboard("/admin/keys")},
		{"Answering", load{call: answered.answer()}},
		{"The job loop: from an answer to its webhook", load{call: t.hooked.answer(), then: t.hooks.await}},
	} {
		c.load.connections = 1
		if !b.only.MatchString(c.name) {
			continue
		}
		r, err := t.driveFor(ctx, b.each/5, c.load)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		figures = append(figures, figure{name: c.name, time: r.quantile(0.5)})
	}
	if !b.only.MatchString(besideSearches) {
		return figures, nil
	}
	f, err := b.measureBesideSearches(ctx, t)
	return append(figures, f), err
}

const besideSearches = "A person's page, while one key runs 16 searches that find nothing"

func (b *bench) measureBesideSearches(ctx context.Context, t *trial) (figure, error) {
	searching, stop := context.WithCancel(ctx)
	searches := make(chan result)
	go func() {
		searches <- t.drive(searching, load{call: t.get("/v1/requests?query=nothing-has-this"), connections: 16})
	}()
	r, err := t.driveFor(ctx, b.each/5, load{call: t.bystander.visit(), connections: 1, pause: time.Millisecond})
	stop()
	return figure{name: besideSearches, time: r.quantile(0.5)}, cmp.Or(err, (<-searches).err)
}

// signIn spends an admin's link, and returns the header with its cookie.
func (s *sayso) signIn(ctx context.Context) (string, error) {
	link, err := s.output(ctx, "admin", "link")
	if err != nil {
		return "", err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSpace(string(link)), nil)
	if err != nil {
		return "", err
	}
	post.URL.Host = s.address // on PostgreSQL, base_url has no port
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(post)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	cookie, _, _ := strings.Cut(reply.Header.Get("Set-Cookie"), ";")
	if cookie == "" {
		return "", fmt.Errorf("signing in to the dashboard gave %s, and no cookie", reply.Status)
	}
	return "Cookie: " + cookie, nil
}

// receiver takes webhooks.
type receiver struct {
	url     string
	server  *http.Server
	arrived chan struct{}
}

func startReceiver() (*receiver, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &receiver{url: "http://" + listener.Addr().String(), arrived: make(chan struct{}, 1)}
	r.server = &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(_ http.ResponseWriter, hook *http.Request) {
		select {
		case r.arrived <- struct{}{}:
		case <-hook.Context().Done():
		}
	})}
	go func() { _ = r.server.Serve(listener) }() // until close
	return r, nil
}

func (r *receiver) close() { _ = r.server.Close() }

func (r *receiver) await() error {
	select {
	case <-r.arrived:
		return nil
	case <-time.After(time.Minute):
		return errors.New("no webhook came")
	}
}
