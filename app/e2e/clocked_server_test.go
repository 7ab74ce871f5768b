package e2e

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app"
	"sayso/app/config"
	"sayso/app/identity"
	"sayso/app/wire"
)

// clockedServer runs in the test's own process, so that days can pass. Its clock is years behind
// the browser's, which therefore takes every link for expired and must ask before it drops a draft.
type clockedServer struct {
	*server
	line  *line
	app   *app.App
	clock *clockwork.FakeClock
}

func serveWithClock(t *testing.T) *clockedServer {
	t.Helper()
	front := httptest.NewUnstartedServer(nil)
	baseURL := "http://" + front.Listener.Addr().String()
	settings := must(config.Load(config.Sources{File: "/dev/null", Env: map[string]string{
		"SAYSO_LISTEN": "127.0.0.1:0", "SAYSO_BASE_URL": baseURL, "SAYSO_DATA_DIR": filepath.Join(t.TempDir(), "data"), "SAYSO_LIMITS_ENABLED": "false",
	}}))
	s := &clockedServer{line: &line{}, clock: clockwork.NewFakeClockAt(time.Date(2020, 3, 1, 12, 0, 0, 0, time.UTC))}
	s.app = must(app.Open(t.Context(), settings, app.Options{Create: true, Clock: s.clock, Log: slog.New(slog.DiscardHandler)}))
	key := must(s.app.Keys.Create(t.Context(), identity.SystemUser("a test"), "Travel desk", wire.KeyInput{}))

	ctx, stop := context.WithCancel(context.Background())
	listening, ended := make(chan string), make(chan error, 1)
	go func() { ended <- s.app.Serve(ctx, func(address string) { listening <- address }) }()
	select {
	case listen := <-listening:
		s.server = &server{&process{t: t}, listen, baseURL, key.Key}
	case err := <-ended:
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stop()
		must(0, <-ended)
		must(0, s.app.Close())
	})
	startProxy(t, front, s.Listen, s.line.carry)
	return s
}

// pass moves the clock on, and deletes what is then due.
func (s *clockedServer) pass(days int) {
	s.clock.Advance(time.Duration(days) * 24 * time.Hour)
	must(s.app.Retention.Sweep(s.t.Context()))
}
