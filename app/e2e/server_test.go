package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"sayso/app/wire"

	jsonv2 "github.com/go-json-experiment/json"
)

// server is a running sayso serve, and a key for it.
type server struct {
	*process
	Listen, URL, Key string
}

// serve starts a server on a new installation.
func serve(t *testing.T, env ...string) *server {
	t.Helper()
	return install(t, env...).serve("Travel desk")
}

// serve starts a server, with a new key of the given name.
func (in *installation) serve(keyName string) *server {
	in.t.Helper()
	key := decode[wire.Key](in.t, in.run("keys", "create", keyName, "--json"))
	p := in.start("serve")
	address := p.logged(`msg=serving listen=(\S+) base_url=(\S+) `)
	return &server{p, address[1], address[2], key.Key}
}

// meddler gets each request to a proxy, with the handler that passes it on.
type meddler func(w http.ResponseWriter, r *http.Request, pass http.Handler)

// serveBehind starts a server whose base_url is a path on a proxy.
func serveBehind(t *testing.T, path string, meddle meddler) *server {
	t.Helper()
	front := httptest.NewUnstartedServer(nil)
	s := serve(t, "SAYSO_BASE_URL=http://"+front.Listener.Addr().String()+path)
	startProxy(t, front, s.Listen, meddle)
	return s
}

func startProxy(t *testing.T, front *httptest.Server, listen string, meddle meddler) {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: listen})
	pass := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Read first, as nginx does: a quick reply closes a body that the proxy still reads, and it then hangs up.
		body, err := io.ReadAll(r.Body)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	})
	front.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { meddle(w, r, pass) })
	front.Start()
	t.Cleanup(front.Close)
}

// call returns the body of a REST call that must succeed.
func (s *server) call(method, path, body string) []byte {
	s.t.Helper()
	reply, err := s.try(method, path, body)
	if err != nil {
		s.t.Fatalf("%s %s: %v", method, path, err)
	}
	return reply
}

// refusal is the body of a reply that is no success.
type refusal string

func (r refusal) Error() string { return string(r) }

func (s *server) try(method, path, body string) ([]byte, error) {
	r := must(http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body)))
	r.Header.Set("Content-Type", "application/json")
	reply, err := (&http.Client{Transport: bearer(s.Key)}).Do(r)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	if reply.StatusCode >= http.StatusMultipleChoices {
		return nil, refusal(text)
	}
	return text, err
}

// bearer is a transport that shows a key.
type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}

// request is one that a test made. Link is its open link, or its first recipient's.
type request struct {
	server   *server
	ID, Link string
}

func (s *server) create(body string) request {
	s.t.Helper()
	created := decode[wire.Created](s.t, s.call(http.MethodPost, "/v1/requests", body))
	if len(created.Links) > 0 {
		created.URL = created.Links[0].URL
	}
	return request{s, created.RequestID, created.URL}
}

// ask creates a request that has only a title and a schema.
func (s *server) ask(schema string) request {
	s.t.Helper()
	return s.create(`{"title":"A few questions","schema":` + schema + `}`)
}

func (r request) path() string { return "/v1/requests/" + r.ID }

func (r request) status() wire.Status {
	r.server.t.Helper()
	return decode[wire.Status](r.server.t, r.server.call(http.MethodGet, r.path()+"/status", ""))
}

func (r request) awaitEnd() {
	r.server.t.Helper()
	r.server.call(http.MethodGet, r.path()+"/status?wait=50&until=end", "")
}

// response returns the one response that the request must have.
func (r request) response() wire.Response {
	r.server.t.Helper()
	return onlyResponse(r.server.t, r.status())
}

func (r request) wantAnswer(want string) {
	r.server.t.Helper()
	wantJSON(r.server.t, r.response().Data, want)
}

func onlyResponse(t *testing.T, status wire.Status) wire.Response {
	t.Helper()
	if len(status.Responses) != 1 {
		t.Fatalf("got %d responses, want 1", len(status.Responses))
	}
	return status.Responses[0]
}

// wantJSON compares all but white space: the order of keys and every digit count.
func wantJSON(t *testing.T, got []byte, want string) {
	t.Helper()
	var a, b bytes.Buffer
	if json.Compact(&a, got) != nil || json.Compact(&b, []byte(want)) != nil || a.String() != b.String() {
		t.Errorf("got  %s\nwant %s", got, &b)
	}
}

func decode[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := jsonv2.Unmarshal(text, &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}
