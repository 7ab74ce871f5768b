package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/config"
	"sayso/app/rpc"
)

const (
	token       = "the-upstream-s-secret"
	initialized = `{"jsonrpc":"2.0","id":$ID,"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}}}}`
	emptyResult = `{"jsonrpc":"2.0","id":$ID,"result":{}}`
	badParams   = `{"jsonrpc":"2.0","id":$ID,"error":{"code":-32602,"message":"no good"}}`
)

// remote is a server with sessions on loopback. It answers the method "say" with the status and the text in its params.
type remote struct {
	*httptest.Server
	// session is the only one that it knows. Adding to it forgets that one.
	session atomic.Int64
}

// startRemote lets own take a message first, if it is not nil. A GET has an empty message.
func startRemote(t *testing.T, own func(http.ResponseWriter, *http.Request, rpc.Message) (taken bool)) *remote {
	r := &remote{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		m, _ := rpc.Parse(body)
		if own == nil || !own(w, request, m) {
			r.serve(w, request, m)
		}
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *remote) serve(w http.ResponseWriter, request *http.Request, m rpc.Message) {
	switch {
	case m.Method == "initialize":
		w.Header().Set(rpc.SessionHeader, fmt.Sprint(r.session.Add(1)))
		respond(w, http.StatusOK, initialized, m)
	case request.Header.Get(rpc.SessionHeader) != fmt.Sprint(r.session.Load()):
		w.WriteHeader(http.StatusNotFound)
	case request.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case !m.IsCall():
		w.WriteHeader(http.StatusAccepted)
	case m.Method == "say":
		respond(w, rpc.Get[int](m.Params, "status"), m.Params.Text("text"), m)
	default:
		respond(w, http.StatusOK, emptyResult, m)
	}
}

func respond(w http.ResponseWriter, status int, text string, to rpc.Message) {
	w.WriteHeader(status)
	_, _ = io.WriteString(w, withID(text, to))
}

func withID(text string, of rpc.Message) string {
	return strings.ReplaceAll(text, "$ID", string(of.ID))
}

// options have a clock that stands still, so a pause between attempts never ends.
func (r *remote) options() Options {
	headers := map[string]config.Secret{"Authorization": {Text: "Bearer " + token}}
	return Options{Upstream: config.Upstream{URL: r.URL, Headers: headers}, Clock: clockwork.NewFakeClock()}
}

// soon bounds what would otherwise hang a test that fails.
func soon(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	t.Cleanup(cancel)
	return ctx
}

func within[T any](t *testing.T, event <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-event:
	case <-soon(t).Done():
		t.Fatal("it did not happen")
	}
	return value
}

func connect(t *testing.T, o Options) *Conn {
	t.Helper()
	c, err := Connect(t.Context(), o, func(rpc.Message) {})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func keep(t *testing.T, o Options) *Server {
	s := Keep(o, slog.New(slog.DiscardHandler), func(rpc.Message) {})
	t.Cleanup(s.Close)
	return s
}

func connOf(t *testing.T, s *Server) *Conn {
	t.Helper()
	c, err := s.Conn(soon(t))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func say(t *testing.T, c *Conn, status int, text string) (rpc.Message, error) {
	return c.Call(soon(t), "say", rpc.Object{"status": rpc.Encode(status), "text": rpc.Encode(text)}, nil)
}

func wantNotSent(t *testing.T, err error, words string) {
	t.Helper()
	if !errors.Is(err, ErrNotSent) || !strings.Contains(err.Error(), words) {
		t.Fatalf("want ErrNotSent with %q, got %v", words, err)
	}
}

func wantUnknown(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || errors.Is(err, ErrNotSent) || !strings.Contains(err.Error(), words) {
		t.Fatalf("want an unknown outcome with %q, got %v", words, err)
	}
}
