package app_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/health"
	"sayso/store"
)

func (s *site) readyASecondLater() reply {
	s.clock.Advance(time.Second)
	return s.visit("/readyz")
}

func TestReadyOnlyWhileAWriteWouldSucceed(t *testing.T) {
	s := start(t)
	other := s.anotherProcess()
	equal(t, s.visit("/readyz").is(200).body, "ok\n")

	lock := other.holdWriteLock()
	contains(t, s.readyASecondLater().is(503).body, "lock")
	equal(t, fmt.Sprint(together(20, func(int) reply { return s.visit("/readyz") })), "map[503:20]")
	s.visit("/healthz").is(200)
	must(0, lock.Rollback())(t)
	s.eventually("readiness", func() bool { return s.visit("/readyz").status == 200 })

	other.run(other.either("PRAGMA user_version = 1000", "UPDATE data_format SET version = 1000"))
	contains(t, s.readyASecondLater().is(503).body, "newer release")
}

func TestAskingForReadinessWritesOnceASecond(t *testing.T) {
	s := start(t)
	db := s.anotherProcess()
	written := func() (trial string) { // each one is different
		must(0, db.QueryRowContext(t.Context(), `SELECT substr(filler, 1, 26) FROM readiness`).Scan(&trial))(t)
		return trial
	}
	s.visit("/readyz").is(200)
	before := written()
	equal(t, fmt.Sprint(together(200, func(int) reply { return s.visit("/readyz") })), "map[200:200]")
	equal(t, written(), before)
	s.readyASecondLater().is(200)
	equal(t, written() == before, false)
}

func TestAServerThatIsStoppingIsNotReady(t *testing.T) {
	readiness := health.NewReadiness(nil, store.Source{Dir: t.TempDir()}, clockwork.NewFakeClock(), slog.New(slog.DiscardHandler))
	readiness.Drain()
	w := httptest.NewRecorder()
	readiness.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/readyz", nil))
	equal(t, fmt.Sprint(w.Code, " ", w.Body), "503 not ready: the server is stopping\n")
}
