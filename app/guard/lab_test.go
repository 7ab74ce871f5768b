package guard

import (
	"bufio"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"sayso/app/config"
	"sayso/app/fault"
)

// lab is a real server on connections in memory, so that a test can have any address and let minutes pass.
type lab struct {
	t        *testing.T
	bodies   *Bodies
	arriving chan net.Conn
	closed   chan struct{}
	close    func()
	// proceed ends the calls to /wait.
	proceed chan struct{}
	whole   atomic.Int64 // bodies that have come to their end
}

const proxy = "10.0.0.1"

func inLab(t *testing.T, limits config.Limits, test func(*lab)) {
	synctest.Test(t, func(t *testing.T) {
		clients := &Clients{TrustedProxies: []netip.Prefix{netip.MustParsePrefix(proxy + "/32")}, Log: slog.New(slog.DiscardHandler)}
		l := &lab{t: t, bodies: NewBodies(limits.BodyMemory, clients), arriving: make(chan net.Conn, 100), closed: make(chan struct{}), proceed: make(chan struct{})}
		l.close = sync.OnceFunc(func() { close(l.closed) })
		connections := LimitConnections(l, limits, clients)
		server := &http.Server{Handler: connections.LimitRequests(l.bodies.Meter(l)), ConnState: connections.Track, ReadHeaderTimeout: time.Hour}
		go func() { _ = server.Serve(connections) }()
		test(l)
		_ = server.Close()
		time.Sleep(time.Minute)
		synctest.Wait()
		if b := l.bodies; b.held != 0 || len(b.claims)+len(b.shares) != 0 || b.small.taken+b.large.taken != 0 {
			t.Errorf("the budget still has %d bytes, %d claims and %d shares", b.held, len(b.claims), len(b.shares))
		}
		if connections.open != 0 || len(connections.peers)+len(connections.requests) != 0 || connections.excess != 0 {
			t.Errorf("%d connections of %d addresses still count", connections.open, len(connections.peers))
		}
	})
}

func (l *lab) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/refused" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	WhenWhole(r, func() { l.whole.Add(1) })
	var body io.Reader = r.Body
	if r.URL.Path == "/file" {
		body = Pass(r, r.Body, 256<<10)
	}
	if _, err := io.Copy(io.Discard, body); err != nil {
		w.WriteHeader(fault.From(err).Code.Status())
		return
	}
	if strings.HasPrefix(r.URL.Path, "/wait") {
		select {
		case <-l.proceed:
		case <-r.Context().Done():
		}
	}
}

func (l *lab) Accept() (net.Conn, error) {
	select {
	case conn := <-l.arriving:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *lab) Close() error   { l.close(); return nil }
func (l *lab) Addr() net.Addr { return &net.TCPAddr{} }

type from struct {
	net.Conn
	address string
}

func (f from) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.ParseIP(f.address), Port: 1} }

// caller is the client's end of a connection.
type caller struct {
	net.Conn
	mu sync.Mutex
	// heard is the status of the last reply, or else "closed" or "nothing".
	heard string
}

func (l *lab) dial(address string) *caller {
	near, far := net.Pipe()
	l.arriving <- from{far, address}
	c := &caller{Conn: near, heard: "nothing"}
	go c.listen()
	synctest.Wait()
	return c
}

func (c *caller) listen() {
	for replies := bufio.NewReader(c); ; {
		response, err := http.ReadResponse(replies, nil)
		if err == nil {
			_, _ = io.Copy(io.Discard, response.Body)
			err = response.Body.Close()
		}
		c.mu.Lock()
		if err == nil {
			c.heard = fmt.Sprint(response.StatusCode)
		} else if c.heard == "nothing" {
			c.heard = "closed"
		}
		c.mu.Unlock()
		if err != nil {
			return
		}
	}
}

func (c *caller) write(text string) *caller {
	go func() { _, _ = io.WriteString(c, text) }()
	synctest.Wait()
	return c
}

func (c *caller) send(bytes int) *caller { return c.write(strings.Repeat("x", bytes)) }

// post announces a body, and sends the first of it.
func (l *lab) post(address, path string, length, sent int) *caller {
	return l.dial(address).write(fmt.Sprintf("POST %s HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n%s", path, length, strings.Repeat("x", sent)))
}

// want checks how many of the callers have heard what.
func (l *lab) want(want string, callers ...*caller) {
	l.t.Helper()
	synctest.Wait()
	heard := map[string]int{}
	for _, c := range callers {
		c.mu.Lock()
		heard[c.heard]++
		c.mu.Unlock()
	}
	if got := strings.Trim(strings.TrimPrefix(fmt.Sprint(heard), "map"), "[]"); got != want {
		l.t.Errorf("got %s, want %s", got, want)
	}
}

func many(n int, call func(i int) *caller) (callers []*caller) {
	for i := range n {
		callers = append(callers, call(i))
	}
	return callers
}

const flooder, person = "198.51.100.1", "198.51.100.2"
