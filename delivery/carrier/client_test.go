package carrier

import (
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// The check alone is called. Nothing is dialled.
func TestPlainHTTPGoesOnlyToPrivateAddresses(t *testing.T) {
	for address, want := range map[string]error{
		"127.0.0.1:80": nil, "[::1]:80": nil, "10.1.2.3:80": nil, "192.168.1.1:80": nil, "[fd00::1]:80": nil, "100.100.1.1:80": nil, "[::ffff:10.0.0.1]:80": nil,
		"192.0.2.1:80": errPlainToPublic, "[2001:db8::1]:80": errPlainToPublic, "[::ffff:192.0.2.1]:80": errPlainToPublic, "172.32.0.1:80": errPlainToPublic,
	} {
		if got := onlyPrivate("tcp", address, nil); !errors.Is(got, want) {
			t.Errorf("%s: got %v", address, got)
		}
	}
}

// An address that is a number needs no look-up, and nothing is dialled.
func TestTheProxyIsForPublicAddresses(t *testing.T) {
	proxy := &url.URL{Scheme: "http", Host: "127.0.0.1:1"}
	for host, want := range map[string]*url.URL{"192.0.2.1": proxy, "10.1.2.3": nil, "::1": nil} {
		if got := proxyFor(t.Context(), proxy, host); got != want {
			t.Errorf("%s: got %v", host, got)
		}
	}
}

func TestACertificateMustBeTrusted(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	roots := x509.NewCertPool()
	err := NewClient(Options{Roots: roots}, "it", "its.url").Reach(t.Context(), server.URL+"/?sig=secret")
	if err == nil || !strings.Contains(err.Error(), "tls.ca_file") || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
	roots.AddCert(server.Certificate())
	err = NewClient(Options{Roots: roots}, "it", "its.url").Reach(t.Context(), server.URL)
	if err != nil {
		t.Error(err)
	}
}

func TestWhatAServerSendsBackDoesNoHarm(t *testing.T) {
	var followed atomic.Bool
	mux := http.NewServeMux()
	mux.Handle("/moved", http.RedirectHandler("/there", http.StatusTemporaryRedirect))
	mux.HandleFunc("/there", func(http.ResponseWriter, *http.Request) { followed.Store(true) })
	mux.HandleFunc("/endless", func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 64<<10))
		}
	})
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_ = r.Write(conn)
	})
	server := httptest.NewServer(mux)
	client := NewClient(Options{}, "it", "its.url")
	post := func(path string) (Reply, error) {
		return client.Do(t.Context(), Call{Method: http.MethodPost, URL: server.URL + path + "?sig=secret"})
	}
	if reply, err := post("/moved"); err != nil || reply.Status != http.StatusTemporaryRedirect || followed.Load() {
		t.Errorf("got %d, %v", reply.Status, err)
	}
	if reply, err := post("/endless"); err != nil || len(reply.Body) != maxReplyBytes {
		t.Errorf("got %d bytes, %v", len(reply.Body), err)
	}
	_, garbled := post("/echo")
	server.Close()
	_, refused := post("/")
	for _, err := range []error{garbled, refused} {
		if err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(err.Error(), "its.url") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAPauseHasBounds(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for wish, want := range map[string]time.Duration{
		"": defaultPause, "0": defaultPause, "-1": defaultPause, "soon": defaultPause, "99999999999999": maxPause, now.Add(time.Minute).Format(http.TimeFormat): time.Minute,
	} {
		reply := Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {wish}}}
		if got := NewClient(Options{}, "it", "its.url").Unexpected(reply, now).Pause; got != want {
			t.Errorf("%q: got %s", wish, got)
		}
	}
}
