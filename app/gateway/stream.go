package gateway

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"sayso/app/rpc"
)

const (
	// keepAliveEvery is well within the minute after which clients and proxies give up on a silent response.
	keepAliveEvery = 15 * time.Second
	writePatience  = time.Minute
)

const messageEvent = "event: message\ndata: %s\n\n"

// stream is the response to one HTTP request. It is plain JSON, unless something has to be said before the reply.
// A write fails only if the client has gone, which its request's context tells.
type stream struct {
	w http.ResponseWriter

	mu            sync.Mutex
	begun, closed bool
	timer         *time.Timer
}

// keepAlive sends a comment now and then, until the stream is closed.
func (s *stream) keepAlive() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.timer = time.AfterFunc(keepAliveEvery, s.begin)
	}
}

// begin sends the headers now.
func (s *stream) begin() {
	s.event(": waiting\n\n")
	s.keepAlive()
}

func (s *stream) notify(m rpc.Message) { s.event(messageEvent, m.Encode()) }

func (s *stream) event(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	if !s.begun {
		s.begun = true
		s.w.Header().Set("Content-Type", rpc.EventStream)
		s.w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the events back
	}
	connection := http.NewResponseController(s.w)
	_ = connection.SetWriteDeadline(time.Now().Add(writePatience))
	_, _ = fmt.Fprintf(s.w, format, args...)
	_ = connection.Flush()
}

// finish sends the reply. The status counts only if nothing has been sent.
func (s *stream) finish(status int, reply rpc.Message) {
	if s.close() {
		_, _ = fmt.Fprintf(s.w, messageEvent, reply.Encode())
		return
	}
	s.w.Header().Set("Content-Type", "application/json")
	s.w.WriteHeader(status)
	_, _ = s.w.Write(reply.Encode())
}

// close lets no further event through, and reports whether there has been one.
func (s *stream) close() (begun bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if s.timer != nil {
		s.timer.Stop()
	}
	return s.begun
}
