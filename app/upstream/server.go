package upstream

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"sayso/app/rpc"
)

// A server that has died is started again at once, and if it keeps dying, after pauses that double.
const (
	firstPause   = time.Second
	longestPause = 30 * time.Second
	// steadyAfter is how long it must have run for its earlier deaths to be forgotten. No start takes that long.
	steadyAfter = 2 * startPatience
	// mostAtOnce is how many connections are made in a row. Further ones come a second apart, or a URL that ends each session at once would be flooded.
	mostAtOnce = 10
)

// ErrDown is for a server that is between two attempts at starting it.
var ErrDown = fmt.Errorf("%w: the server is down", ErrNotSent)

// Server is a gate's upstream through all its connections.
type Server struct {
	options Options
	log     *slog.Logger
	notify  func(rpc.Message)
	current atomic.Pointer[attempt]
	stop    context.CancelFunc
	work    sync.WaitGroup

	subscribing   sync.Mutex
	subscriptions map[string]*subscription // by URI
}

// attempt is one try at connecting. Once it is ready, it has a conn unless it has failed.
type attempt struct {
	conn            *Conn
	ready, replaced chan struct{}
}

// Keep connects to a server in the background, and again whenever the connection is lost. notify is as for Connect.
func Keep(o Options, log *slog.Logger, notify func(rpc.Message)) *Server {
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{options: o, log: log, notify: notify, stop: stop, subscriptions: map[string]*subscription{}}
	s.begin()
	s.work.Go(func() { s.supervise(ctx) })
	return s
}

// Close ends the connection, and with it the calls under way.
func (s *Server) Close() {
	s.stop()
	s.work.Wait()
}

// Conn returns the connection, and waits for one that is being made.
func (s *Server) Conn(ctx context.Context) (*Conn, error) {
	for {
		a := s.current.Load()
		if err := await(ctx, a.ready); err != nil {
			return nil, err
		}
		if a.conn == nil {
			return nil, ErrDown
		}
		if a.conn.alive.Err() == nil {
			return a.conn, nil
		}
		if err := await(ctx, a.replaced); err != nil {
			return nil, err
		}
	}
}

// Connected is Conn for a caller who does not wait. It returns nil while there is none.
func (s *Server) Connected() *Conn {
	a := s.current.Load()
	select {
	case <-a.ready:
		return a.conn
	default:
		return nil
	}
}

func await(ctx context.Context, event <-chan struct{}) error {
	select {
	case <-event:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("%w: %w", ErrNotSent, ctx.Err())
	}
}

// begin has callers wait for a new attempt.
func (s *Server) begin() *attempt {
	next := &attempt{ready: make(chan struct{}), replaced: make(chan struct{})}
	if last := s.current.Swap(next); last != nil {
		close(last.replaced)
	}
	return next
}

// markDown has callers refused.
func (s *Server) markDown() { close(s.begin().ready) }

func (s *Server) supervise(ctx context.Context) {
	defer s.markDown()
	var pause time.Duration
	pace := rate.NewLimiter(rate.Every(time.Second), mostAtOnce)
	for again := false; ; again = true {
		_ = pace.Wait(ctx) // once ctx has ended, the attempt fails and so releases its callers
		began := s.options.Clock.Now()
		err := s.connectOnce(ctx, again)
		if ctx.Err() != nil {
			return
		}
		// A URL that has ended a session may well be up. Only a handshake that fails shows that it is not.
		lostSession := s.options.URL != "" && s.current.Load().conn != nil
		if lostSession || s.options.Clock.Since(began) > steadyAfter {
			pause = 0
		}
		s.log.WarnContext(ctx, "a gate's upstream is down", "error", err, "next_try_in", pause.String())
		if pause > 0 {
			s.markDown()
			select {
			case <-s.options.Clock.After(pause):
			case <-ctx.Done():
				return
			}
		}
		pause = min(max(2*pause, firstPause), longestPause)
		s.begin()
	}
}

// connectOnce returns why there is no connection any more.
func (s *Server) connectOnce(ctx context.Context, again bool) (err error) {
	a := s.current.Load()
	a.conn, err = Connect(ctx, s.options, s.notify)
	close(a.ready)
	if err != nil {
		return err
	}
	s.work.Go(func() { retire(a.conn) })
	if again {
		s.log.InfoContext(ctx, "a gate's upstream is up")
		s.subscribeAgain(a.conn)
		s.announceRestart(a.conn)
	}
	<-a.conn.alive.Done()
	return context.Cause(a.conn.alive)
}

// retire closes a connection that is lost, once the calls that it still has under way have ended.
func retire(c *Conn) {
	defer c.Close()
	<-c.alive.Done()
	for c.hasCalls() {
		select {
		case <-c.ended.Done():
			return
		case <-time.After(time.Second):
		}
	}
}

// announceRestart tells clients that every list may have changed.
func (s *Server) announceRestart(c *Conn) {
	for feature, method := range map[string]string{"tools": ToolsChanged, "prompts": PromptsChanged, "resources": ResourcesChanged} {
		if c.Announces(feature, "listChanged") {
			s.notify(rpc.Message{Method: method})
		}
	}
}
