package app_test

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

const withMetrics = "SAYSO_METRICS_LISTEN=127.0.0.1:0"

// scrape is what /metrics said.
type scrape struct {
	t    testing.TB
	text string
}

func (s *site) scrape() scrape {
	s.t.Helper()
	logged := regexp.MustCompile(`url=(\S+/metrics)`).FindAllStringSubmatch(s.log.String(), -1)
	response := must(http.Get(logged[len(logged)-1][1]))(s.t) //nolint:bodyclose // it is closed on the next line
	defer response.Body.Close()
	equal(s.t, response.StatusCode, 200)
	return scrape{s.t, string(must(io.ReadAll(response.Body))(s.t))}
}

func (s scrape) of(series string) float64 {
	s.t.Helper()
	contains(s.t, s.text, "\n"+series+" ")
	_, rest, _ := strings.Cut(s.text, "\n"+series+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return must(strconv.ParseFloat(value, 64))(s.t)
}

func (s scrape) shows(want map[string]float64) {
	s.t.Helper()
	for series, value := range want {
		if got := s.of(series); got != value {
			s.t.Errorf("%s is %v, want %v", series, got, value)
		}
	}
}

func TestMetricsCountByRouteAndHoldNoToken(t *testing.T) {
	s := start(t, withMetrics)
	form, approval := s.create(`{"title":"a"}`), s.create(`{"title":"a","approval":{}}`)
	s.api("POST", "/v1/requests/preview", `{"title":"a"}`).is(200)
	s.visit(form.Links[0].URL).is(200)
	s.answer(form.Links[0].URL, hello).is(201)
	s.answer(form.Links[0].URL, hello).is(409)
	s.close(approval, "").is(200)
	s.visit("/made-up").is(404)
	s.visit("/metrics").is(404)
	s.send("MADEUP", form.Links[0].URL+"/../made-up//", "")

	other := s.open() // as sayso mcp is
	defer other.Close()
	must(other.Ask.Create(t.Context(), identity.Local(), wire.CreateInput{Title: "a"}))(t)

	s.eventually("the last handler", func() bool { return s.scrape().of("sayso_http_requests_in_flight") == 0 })
	got := s.scrape()
	got.shows(map[string]float64{
		`sayso_http_requests_total{route="POST /v1/requests",status="201"}`:  2,
		`sayso_http_requests_total{route="GET /r/{token}",status="200"}`:     1,
		`sayso_http_requests_total{route="POST /r/{token}",status="409"}`:    1,
		`sayso_http_requests_total{route="/",status="404"}`:                  2,
		`sayso_http_request_duration_seconds_count{route="POST /r/{token}"}`: 2,
		`sayso_requests_created_total{mode="form"}`:                          2,
		`sayso_requests_created_total{mode="approval"}`:                      1,
		`sayso_responses_total`:                                              1,
		`sayso_requests_ended_total{status="complete"}`:                      1,
		`sayso_requests_ended_total{status="closed"}`:                        1,
		`sayso_requests_ended_total{status="expired"}`:                       0,
		`sayso_database_up`: 1,
	})
	for _, private := range []string{path.Base(form.Links[0].URL), approval.RequestID, "made-up", "MADEUP"} {
		lacks(t, got.text, private)
	}
	positive := []string{"sayso_database_size_bytes", "go_goroutines", "go_memstats_heap_inuse_bytes"}
	if !s.config.SharesDatabase() {
		positive = append(positive, "sayso_database_wal_size_bytes", "sayso_disk_free_bytes")
	}
	if runtime.GOOS == "linux" {
		positive = append(positive, "process_resident_memory_bytes", "process_open_fds")
	}
	for _, series := range positive {
		equal(t, got.of(series) > 0, true)
	}

	s.stop()
	s.serve()
	s.scrape().shows(map[string]float64{`sayso_responses_total`: 0})
	must(0, s.Close())(t)
	s.scrape().shows(map[string]float64{`sayso_database_up`: 0})
}

func TestMetricsKnowTheRouteBelowASubPath(t *testing.T) {
	s := start(t, withMetrics, "SAYSO_BASE_URL=https://acme.example/ask")
	s.visit(s.create(`{"title":"a"}`).Links[0].URL).is(200)
	s.eventually("the visit", func() bool { return strings.Contains(s.scrape().text, `{route="GET /r/{token}",status="200"} 1`) })
}

func TestMetricsShowTheQueue(t *testing.T) {
	s, server := startWithMail(t, withMetrics)
	server.Refuse("gone@acme.example", 550)
	server.Refuse("busy@acme.example", 451)
	s.create(`{"title":"a","sendEmail":true,"audience":{"recipients":[{"email":"gone@acme.example"},{"email":"busy@acme.example"},{"email":"ava@acme.example"}]}}`)
	s.scrape().shows(map[string]float64{
		`sayso_delivery_attempts_total{kind="mail",outcome="delivered"}`: 1,
		`sayso_delivery_attempts_total{kind="mail",outcome="retrying"}`:  1,
		`sayso_delivery_attempts_total{kind="mail",outcome="failed"}`:    1,
		`sayso_delivery_duration_seconds_count{kind="mail"}`:             3,
	})
	s.scrape().shows(map[string]float64{
		`sayso_queue_depth{kind="mail"}`: 0, `sayso_queue_age_seconds{kind="mail"}`: 0, // the reminders are not due
		`sayso_deliveries_retrying{kind="mail"}`: 1, `sayso_deliveries_failed{kind="mail"}`: 1, `sayso_deliveries_failed{kind="webhook"}`: 0,
	})

	s.stop()
	s.configure(withMetrics) // and no mail server
	s.clock.Advance(time.Hour)
	s.serve()
	got := s.scrape()
	got.shows(map[string]float64{`sayso_queue_depth{kind="mail"}`: 1, `sayso_queue_depth{kind="webhook"}`: 0})
	age := got.of(`sayso_queue_age_seconds{kind="mail"}`)
	equal(t, age >= 3594.5 && age <= 3595, true) // its retry was due after 5 s and a little
}

func TestATakenMetricsPortStopsTheStart(t *testing.T) {
	taken := start(t).address()
	contains(t, shellIn(t, t.TempDir(), "SAYSO_LISTEN=127.0.0.1:0", "SAYSO_METRICS_LISTEN="+taken).complains("serve"), "metrics.listen")
}

// BenchmarkScrape has a million each of requests, events and mails, the mails all in one state.
func BenchmarkScrape(b *testing.B) {
	for name, job := range map[string]string{"delivered": `'done', 1, 1`, "scheduled": `'waiting', 0, 1e15`, "due": `'waiting', 0, 1`, "failed": `'failed', 1, 1`} {
		b.Run(name, func(b *testing.B) {
			s := start(b, withMetrics)
			s.stop()
			db := must(sql.Open("sqlite", filepath.Join(s.config.DataDir, store.FileName)))(b)
			must(db.ExecContext(b.Context(), fmt.Sprintf(`
				WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1000000)
				INSERT INTO requests (id, key_seq, mode, preview, revision, send_email, notify_email, asked, created_at, expires_at, retention, delete_at)
				SELECT 1e7 + i, 1, 'form', 0, 1, 0, '', 1, 1, 1e15, 1, 1e15 FROM n;
				INSERT INTO events (id, key_seq, request_seq, type, at, response_number, status, asked, answered, declined)
				SELECT id, 1, seq, 'response.submitted', 1, 1, '', 1, 1, 0 FROM requests;
				INSERT INTO jobs (id, kind, destination, purpose, request_seq, subject_seq, chain, follows, created_at, state, attempts, due_at)
				SELECT id, 'mail', 'key ' || (seq %% 10), '', seq, seq, 0, 0, 1, %s FROM requests`, job)))(b)
			must(0, db.Close())(b)
			s.serve()
			for b.Loop() {
				s.scrape()
			}
		})
	}
}
