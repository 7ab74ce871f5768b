package e2e

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// hold opens a connection from one of this machine's loopback addresses, and keeps it until the test ends.
func (s *server) hold(t *testing.T, from string) net.Conn {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}, Timeout: 10 * time.Second}
	conn := must(dialer.Dial("tcp", s.Listen))
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestFaultHalfSentPostsLeaveMemoryAndOthersAlone(t *testing.T) {
	t.Parallel()
	s := serve(t)
	flooded, own := s.create(`{"title":"a"}`), s.create(`{"title":"b"}`)
	post := fmt.Sprintf("POST %s HTTP/1.1\r\nHost: a\r\nContent-Type: %s\r\nContent-Length: 4000000\r\n\r\nanswer=%s", pathOf(flooded.Link), formType, strings.Repeat("x", 3_900_000))
	for range shortOrLong(100, 300) {
		_, _ = io.WriteString(s.hold(t, "127.0.0.1"), post) // it may be refused before it is through
	}
	s.exchange(http.MethodPost, own.Link, jsonType, hello).want(t, http.StatusCreated)
	most := s.megabytes("VmHWM")
	t.Logf("the most memory was %.0f MB", most)
	if most > 300 {
		t.Error("that is too much")
	}
}

func TestFaultIdleConnectionsShutNobodyOut(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		proxies   string
		addresses int
	}{"from one address": {"[]", 1}, "from several": {"[]", 6}, "from a trusted proxy": {"127.0.0.0/8", 1}} {
		t.Run(name, func(t *testing.T) {
			limits := shortOrLong([]string{"SAYSO_LIMITS_CONNECTIONS=200", "SAYSO_LIMITS_CONNECTIONS_PER_ADDRESS=50"}, nil)
			s := serve(t, append(limits, "SAYSO_TRUSTED_PROXIES="+c.proxies)...)
			r := s.create(`{"title":"a"}`)
			for i := range shortOrLong(240, 12_000) {
				s.hold(t, fmt.Sprint("127.0.0.", 2+i%c.addresses))
			}
			began := time.Now()
			answered := must(s.deliver(parcel{r.Link, jsonType, hello, ""}))
			answered.want(t, http.StatusCreated)
			took := time.Since(began)
			t.Logf("an answer took %s", took.Round(time.Millisecond))
			if took > 5*time.Second { // after ten, idle connections are closed anyway
				t.Error("that is too long")
			}
		})
	}
}

// crowdedOut returns the reply to a post that has had to give way to another.
func (s *server) crowdedOut(t *testing.T, link string) (refusal outcome) {
	other := s.hold(t, "127.0.0.2")
	must(fmt.Fprintf(other, "POST %s HTTP/1.1\r\nHost: a\r\nContent-Type: %s\r\nContent-Length: 4000000\r\n\r\n%s", pathOf(link), formType, strings.Repeat("x", 2e6)))
	eventually(t, func() (err error) {
		refusal, err = s.deliver(parcel{link, formType, "answer=" + strings.Repeat("x", 3.9e6), ""})
		return errors.Join(err, wantCount(refusal.status, http.StatusTooManyRequests))
	})
	return refusal
}

func TestAPersonWhosePostIsCrowdedOutLosesNothing(t *testing.T) {
	t.Parallel()
	s := serve(t, "SAYSO_LIMITS_BODY_MEMORY=10MB")
	refusal := s.crowdedOut(t, s.create(`{"title":"a"}`).Link)
	var crowded atomic.Bool
	front := httptest.NewUnstartedServer(nil)
	startProxy(t, front, s.Listen, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if r.Method != http.MethodPost || !crowded.Load() {
			pass.ServeHTTP(w, r)
			return
		}
		maps.Copy(w.Header(), refusal.header)
		w.WriteHeader(refusal.status)
		_, _ = io.WriteString(w, refusal.body)
	})
	for _, d := range []device{{}, {NoScript: true}} {
		r := s.create(`{"title":"Where to?"}`)
		p := d.open(t, front.URL+pathOf(r.Link))
		p.fill("Your answer", "Lisbon")
		crowded.Store(true)
		p.tap("Send")
		p.see("Too many requests")
		p.settle()

		crowded.Store(false)
		if d.NoScript {
			p.see("reload this page")
			p.reload()
		} else {
			p.tap("Try again")
		}
		p.see("Thank you", "Lisbon")
		r.wantAnswer(`{"answer":"Lisbon"}`)
	}
}
