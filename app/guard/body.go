package guard

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"sayso/app/fault"
)

const (
	// BodyPatience is how long a body may stall. It earns that time back at leastRate.
	BodyPatience   = 30 * time.Second
	uploadPatience = time.Minute
	leastRate      = 500 // bytes a second, a tenth of the slowest mobile line

	// ReplyPatience is for a file on its way to a slow phone. It counts from about when the body has arrived.
	ReplyPatience = 11 * time.Minute
	// unreadPatience is how long net/http may wait for the rest of a body that nobody wants, to keep its connection.
	// No address counts for that time, so only unreadPerSecond get it, and a flood gets unreadInFlood: enough for what is already here.
	unreadPatience  = 5 * time.Second
	unreadInFlood   = 20 * time.Millisecond
	unreadPerSecond = 50

	// A parsed header takes fieldBytes beside its text, so thousands of short ones multiply.
	mostFields = 200
	fieldBytes = 64
)

var errSlow = &fault.Error{Code: fault.Malformed, RetryAfter: time.Second, Detail: "The body arrived too slowly, so it was not taken. Send it again."}

type bodyKey struct{}

// Meter holds what next reads of each body to the budget and to a least speed. A read that is refused fails with a fault.
func (b *Bodies) Meter(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		head, fields := measure(r)
		if fields > mostFields {
			hangUp(w, r)
			http.Error(w, "The request has too many header fields.", http.StatusRequestHeaderFieldsTooLarge)
			return
		}
		if r.ContentLength == 0 {
			next.ServeHTTP(w, r)
			return
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		m := &body{
			ReadCloser: r.Body, bodies: b, w: w, r: r, deadlines: http.NewResponseController(w), cancel: cancel,
			kept: head, patience: BodyPatience, credit: BodyPatience, replyFrom: time.Now(),
		}
		defer m.finish()
		metered := r.WithContext(context.WithValue(ctx, bodyKey{}, m))
		metered.Body = m
		next.ServeHTTP(w, metered)
	})
}

func measure(r *http.Request) (bytes int64, fields int) {
	size := len(r.RequestURI)
	for name, values := range r.Header {
		fields += len(values)
		for _, value := range values {
			size += len(name) + len(value) + fieldBytes
		}
	}
	return int64(size), fields
}

// hangUp keeps net/http from waiting for the rest of a body. Over HTTP/2 only the stream ends.
func hangUp(w http.ResponseWriter, r *http.Request) {
	if r.ProtoMajor == 1 {
		w.Header().Set("Connection", "close")
	}
	_ = http.NewResponseController(w).SetReadDeadline(past()) // it fails only on a connection that is gone
}

func past() time.Time { return time.Unix(1, 0) }

// body is a request's, as its handler reads it. Setting a deadline fails only on a connection that is gone, which the next read tells.
type body struct {
	io.ReadCloser
	bodies    *Bodies
	w         http.ResponseWriter
	r         *http.Request
	deadlines *http.ResponseController
	cancel    context.CancelFunc
	whenWhole func()

	claim       *claim // nil until the first read
	interrupted atomic.Bool
	// kept is what the handler has read and may still have, and buffered what it has of a file that it passes on.
	kept, buffered   int64
	patience, credit time.Duration
	replyFrom        time.Time
	end              error // what all further reads return
}

func (m *body) Read(p []byte) (int, error) {
	if m.end != nil {
		return 0, m.end
	}
	if m.claim == nil {
		m.claim = m.bodies.open(m.r, m.interrupt)
		m.account()
	}
	n, err := m.readInTime(p)
	m.kept += int64(n)
	switch {
	case !m.account():
		return 0, m.refuse(errCrowded)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return 0, m.refuse(errSlow)
	case errors.Is(err, io.EOF) && !m.arrive():
		return 0, m.refuse(errCrowded)
	}
	m.end = err
	return n, err
}

// arrive reports whether the body, which is whole, may now be parsed.
func (m *body) arrive() bool {
	if m.whenWhole != nil {
		m.whenWhole()
	}
	return m.bodies.awaitTurn(m.r.Context(), m.claim, m.kept)
}

// WhenWhole has the read that reaches the end of r's body call do, before it waits for a turn.
func WhenWhole(r *http.Request, do func()) {
	if m, metered := r.Context().Value(bodyKey{}).(*body); metered {
		m.whenWhole = do
	}
}

func (m *body) account() bool { return m.bodies.hold(m.claim, requestBytes+copies*m.kept+m.buffered) }

// readInTime counts only the time that the caller takes, and not what the handler spends between reads.
func (m *body) readInTime(p []byte) (int, error) {
	began := time.Now()
	if began.Sub(m.replyFrom) > time.Minute {
		m.replyFrom = began
		_ = m.deadlines.SetWriteDeadline(began.Add(ReplyPatience))
	}
	_ = m.deadlines.SetReadDeadline(began.Add(m.credit))
	if m.interrupted.Load() { // only now, since that deadline may have replaced the interruption's
		return 0, errCrowded
	}
	n, err := m.ReadCloser.Read(p)
	earned := time.Duration(n) * time.Second / leastRate
	m.credit = min(m.patience, m.credit-time.Since(began)+earned)
	return n, err
}

// interrupt runs on another request's goroutine.
func (m *body) interrupt(hadTurn bool) {
	m.interrupted.Store(true)
	if !hadTurn {
		_ = m.deadlines.SetReadDeadline(past())
		return
	}
	m.cancel()
	_ = m.deadlines.SetWriteDeadline(past())
}

func (m *body) refuse(why error) error {
	m.end = why
	m.bodies.close(m.claim)
	hangUp(m.w, m.r)
	return why
}

func (m *body) finish() {
	if m.claim != nil {
		m.bodies.close(m.claim)
	}
	switch {
	case m.end != nil:
	case m.interrupted.Load():
		hangUp(m.w, m.r)
	case m.r.ProtoMajor != 1:
	case m.bodies.unread.Allow():
		_ = m.deadlines.SetReadDeadline(time.Now().Add(unreadPatience))
	default:
		_ = m.deadlines.SetReadDeadline(time.Now().Add(unreadInFlood))
	}
}

// Passing is a file in a body that its handler passes on in pieces.
type Passing struct {
	file io.Reader
	body *body // nil without a Meter
	most int64
}

// Pass returns a file in r's body, to be read by a handler that holds at most so many bytes of it at a time.
// Only those count against the budget, and it may take longer than other bodies.
func Pass(r *http.Request, file io.Reader, most int64) *Passing {
	m, _ := r.Context().Value(bodyKey{}).(*body)
	if m != nil {
		m.credit += uploadPatience - m.patience
		m.patience = uploadPatience
	}
	return &Passing{file, m, most}
}

func (p *Passing) Read(into []byte) (int, error) {
	n, err := p.file.Read(into)
	if m := p.body; m != nil {
		m.kept -= int64(n)
		m.buffered = min(p.most, m.buffered+int64(n))
	}
	return n, err
}

// Skip reads the rest of the file, of which the handler holds nothing any more.
func (p *Passing) Skip() error {
	p.most = 0
	_, err := io.Copy(io.Discard, p)
	return err
}
