package app_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jonboulle/clockwork"

	"sayso/app"
	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/pagetest"
	"sayso/store"
	"sayso/store/postgrestest"
)

var operator = identity.SystemUser("a test")

const day = 24 * time.Hour

// site is the real program on a loopback port, with a clock that the test moves.
type site struct {
	t testing.TB
	*app.App
	config config.Config
	clock  *clockwork.FakeClock
	log    *logBuffer
	url    string
	key    wire.Key
	stop   func()
}

// start serves a new data directory, with settings given as in the environment. Limits are off unless they say otherwise.
func start(t testing.TB, env ...string) *site {
	t.Helper()
	return startIn(t, migratedDir(t), env...)
}

func startIn(t testing.TB, dataDir string, env ...string) *site {
	t.Helper()
	s := serveOn(t, dataDir, env...)
	s.key = s.newKey("bot", wire.KeyInput{})
	return s
}

func serveOn(t testing.TB, dataDir string, env ...string) *site {
	t.Helper()
	s := &site{t: t, clock: clockwork.NewFakeClockAt(time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)), log: &logBuffer{}}
	s.configure(append([]string{"SAYSO_DATA_DIR=" + dataDir}, env...)...)
	s.serve()
	return s
}

func (s *site) configure(env ...string) {
	s.t.Helper()
	sources := config.Sources{Env: map[string]string{"SAYSO_CONFIG": "/dev/null", "SAYSO_LISTEN": "127.0.0.1:0", "SAYSO_DATA_DIR": s.config.DataDir, "SAYSO_LIMITS_ENABLED": "false"}}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		sources.Env[name] = value
	}
	s.config = must(config.Load(sources))(s.t)
	if databaseOf(s.config.DataDir) != "" { // not as a setting, which would need a base_url before the port is known
		s.useData(s.config.DataDir)
	}
}

func (s *site) open() *app.App {
	s.t.Helper()
	log := slog.New(slog.NewTextHandler(s.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	return must(app.Open(s.t.Context(), s.config, app.Options{Create: true, Clock: s.clock, Log: log}))(s.t)
}

// serve starts the program. After stop, it does so again at the same address.
func (s *site) serve() {
	s.t.Helper()
	if s.url != "" {
		s.config.Listen = strings.TrimPrefix(s.url, "http://")
	}
	s.App = s.open()
	terms := strings.Count(s.log.String(), takesTheJobs)
	isFirstNode := s.config.SharesDatabase() && !must(s.AnyServes(s.t.Context()))(s.t)
	ctx, cancel := context.WithCancel(context.Background())
	ready, done, running := make(chan string), make(chan error, 1), s.App
	go func() { done <- running.Serve(ctx, func(address string) { ready <- address }) }()
	s.stop = sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		must(0, <-done)(s.t)
		must(0, running.Close())(s.t)
	})
	select {
	case address := <-ready:
		s.url = "http://" + address
	case err := <-done:
		s.t.Fatal(err)
	}
	s.t.Cleanup(s.stop)
	if isFirstNode { // it listens before it has joined
		s.eventually("the jobs", func() bool { return strings.Count(s.log.String(), takesTheJobs) > terms })
		s.timers(1)
	}
}

const takesTheJobs = "this node runs the jobs"

func (s *site) newKey(name string, in wire.KeyInput) wire.Key {
	s.t.Helper()
	return must(s.Keys.Create(s.t.Context(), operator, name, in))(s.t)
}

// as returns the site as another key sees it.
func (s *site) as(key wire.Key) *site {
	other := *s
	other.key = key
	return &other
}

// eventually polls until a condition holds. A timer that is set while the test
// moves the clock would be late, so after a while it also wakes every sleeper.
func (s *site) eventually(what string, holds func() bool) {
	s.t.Helper()
	for tries := 1; !holds(); tries++ {
		if tries == 5000 {
			s.t.Fatalf("gave up waiting for %s\n%s", what, s.log)
		}
		if tries%500 == 0 {
			db := s.openStore()
			must(0, db.Write(s.t.Context(), func(tx *store.Tx) error { return tx.SetOptOut(1, []byte(time.Now().String()), true) }))(s.t)
			if s.config.SharesDatabase() { // where a commit wakes only those whom it concerns
				must(0, postgrestest.WakeAll(s.config.DatabaseURL.Text))(s.t)
			}
			must(0, db.Close())(s.t)
		}
		<-time.After(2 * time.Millisecond)
	}
}

// idleTimers is how many timers a site has with nobody waiting: the job loop's, the sweep's and the WAL's.
const idleTimers = 3

// waiters returns once n calls are waiting.
func (s *site) waiters(n int) {
	s.t.Helper()
	s.timers(idleTimers + n)
}

func (s *site) timers(n int) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 10*time.Second)
	defer cancel()
	must(0, s.clock.BlockUntilContext(ctx, n))(s.t)
}

// reply is an HTTP response that has been read.
type reply struct {
	t      testing.TB
	status int
	header http.Header
	body   string
}

// send makes a request to a path or URL. Headers come as pairs.
func (s *site) send(method, target, body string, headers ...string) reply {
	s.t.Helper()
	if !strings.HasPrefix(target, "/") {
		target = must(url.Parse(target))(s.t).RequestURI()
	}
	request := must(http.NewRequestWithContext(s.t.Context(), method, s.url+target, strings.NewReader(body)))(s.t)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	return reply{s.t, response.StatusCode, response.Header, string(must(io.ReadAll(response.Body))(s.t))}
}

// api calls the REST door with the site's key.
func (s *site) api(method, path, body string, headers ...string) reply {
	s.t.Helper()
	base := must(url.Parse(s.config.BaseURL))(s.t)
	r := s.send(method, base.Path+path, body, append(headers, "Authorization", "Bearer "+s.key.Key)...)
	s.holdToOpenAPI(method, path, r)
	return r
}

func (s *site) create(body string) wire.Created {
	s.t.Helper()
	return decode[wire.Created](s.api("POST", "/v1/requests", body).is(201))
}

func (s *site) status(c wire.Created, query ...string) wire.Status {
	s.t.Helper()
	return decode[wire.Status](s.api("GET", "/v1/requests/"+c.RequestID+"/status?"+strings.Join(query, "&"), "").is(200))
}

func (s *site) update(c wire.Created, body string) reply {
	s.t.Helper()
	return s.api("PATCH", "/v1/requests/"+c.RequestID, body)
}

func (s *site) close(c wire.Created, query string) reply {
	s.t.Helper()
	return s.api("DELETE", "/v1/requests/"+c.RequestID+query, "")
}

// answer posts JSON to a link.
func (s *site) answer(link, body string) reply {
	s.t.Helper()
	r := s.send("POST", link, body, "Content-Type", "application/json")
	s.holdToOpenAPI("POST", "/r/token", r)
	return r
}

func (s *site) visit(link string) reply {
	s.t.Helper()
	return s.send("GET", link, "")
}

// post sends a page's form to a link.
func (s *site) post(link string, form url.Values, headers ...string) reply {
	s.t.Helper()
	return s.send("POST", link, form.Encode(), append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

const hello = `{"data":{"answer":"hello"}}`

func (r reply) is(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("status %d, want %d: %.2000s", r.status, status, r.body)
	}
	return r
}

func (r reply) page() *pagetest.Page { return pagetest.Parse(r.t, r.body) }

// says checks what a person can read on a page.
func (r reply) says(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		contains(r.t, r.page().Text(), text)
	}
	return r
}

// fails checks for a problem with a code and exactly these pointers.
func (r reply) fails(code fault.Code, pointers ...string) fault.Problem {
	r.t.Helper()
	problem := decode[fault.Problem](r.is(code.Status()))
	equal(r.t, r.header.Get("Content-Type"), "application/problem+json")
	var got []string
	for _, field := range problem.Errors {
		got = append(got, field.Pointer)
	}
	if problem.Code != code || strings.Join(got, " ") != strings.Join(pointers, " ") {
		r.t.Fatalf("want %s at %q, got %s", code, pointers, r.body)
	}
	return problem
}

func decode[T any](r reply) (v T) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.body), &v); err != nil {
		r.t.Fatalf("%v in %s", err, r.body)
	}
	return v
}

// must returns a value, or ends the test with its error: must(f())(t).
func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func contains(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("no %q in %.3000s", part, text)
	}
}

func lacks(t testing.TB, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Fatalf("found %q in %.3000s", part, text)
	}
}

// together runs n calls at once, and counts their statuses.
func together(n int, call func(i int) reply) map[int]int {
	statuses, gate := make([]int, n), make(chan struct{})
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() {
			<-gate
			statuses[i] = call(i).status
		})
	}
	close(gate)
	calls.Wait()
	counts := map[int]int{}
	for _, status := range statuses {
		counts[status]++
	}
	return counts
}

// background starts a call, and returns a way to wait for its result.
func background[T any](call func() T) func() T {
	result := make(chan T, 1)
	go func() {
		defer close(result)
		result <- call()
	}()
	return func() T { return <-result }
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
