package gateway

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/rpc"
)

const (
	// mostSessions is how many clients over HTTP are remembered. One that is forgotten loses its subscriptions, and nothing else.
	mostSessions = 10_000
	// longestAbsence is how long a client over HTTP keeps its subscriptions with no request or stream open. Many never say that they have gone.
	longestAbsence = 5 * time.Minute
)

// sessionID names a client over HTTP. Any id is taken that is not known to have ended, so a client outlasts a restart.
type sessionID struct{ key, id string }

// session is what must be known of a client from one message to the next.
type session struct {
	mu sync.Mutex
	// calls are those under way, by id.
	calls map[string]*context.CancelFunc
	// subscriptions are by URI. Calling one ends it.
	subscriptions map[string]func()
	// visits counts its open HTTP requests. While there is none, absence runs.
	visits  int
	absence clockwork.Timer
}

func newSession() *session {
	return &session{calls: map[string]*context.CancelFunc{}, subscriptions: map[string]func(){}}
}

// sessionOf returns a client's session. Without a session id, that lasts for a single message.
func (g *Gateway) sessionOf(id sessionID) *session {
	if id.id == "" {
		return newSession()
	}
	if known, found := g.sessions.Get(id); found {
		return known
	}
	fresh := newSession()
	if known, found, _ := g.sessions.PeekOrAdd(id, fresh); found {
		return known
	}
	return fresh
}

func (g *Gateway) endSession(id sessionID) {
	g.endedSessions.Add(id, struct{}{})
	g.sessions.Remove(id)
}

// visit keeps the subscriptions until leave is called, and for longestAbsence after it.
func (s *session) visit(clock clockwork.Clock) (leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.visits++
	if s.absence != nil {
		s.absence.Stop()
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.visits--
		if s.visits == 0 && len(s.subscriptions) > 0 {
			s.absence = clock.AfterFunc(longestAbsence, s.unsubscribeAll)
		}
	}
}

// begin returns a context that ends if the client cancels a call.
func (s *session) begin(ctx context.Context, id rpc.JSON) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls[string(id)] = &cancel
	return ctx, func() {
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.calls[string(id)] == &cancel { // a client that has its reply may use the id again
			delete(s.calls, string(id))
		}
	}
}

// cancel ends a call, and reports whether that was under way here.
func (s *session) cancel(callID string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	cancel := s.calls[callID]
	if cancel != nil {
		(*cancel)()
	}
	return cancel != nil
}

// cancelledBy returns the id of the call that a message cancels, or "". Of those that are owed no reply, no other concerns a gate.
func cancelledBy(m rpc.Message) string {
	if m.Method != "notifications/cancelled" {
		return ""
	}
	return string(m.Params["requestId"])
}

func (s *session) isVisited() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.visits > 0
}

func (s *session) subscribedURIs() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.subscriptions))
}

func (s *session) isSubscribed(uri string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.subscriptions[uri] != nil
}

// setSubscription ends any earlier subscription to a resource, and keeps the new one unless stop is nil.
func (s *session) setSubscription(uri string, stop func()) {
	s.mu.Lock()
	stopFormer := s.subscriptions[uri]
	s.subscriptions[uri] = stop
	if stop == nil {
		delete(s.subscriptions, uri)
	}
	s.mu.Unlock()
	if stopFormer != nil {
		stopFormer()
	}
}

func (s *session) unsubscribeAll() {
	s.mu.Lock()
	all := s.subscriptions
	s.subscriptions = map[string]func(){}
	s.mu.Unlock()
	for _, stop := range all {
		stop()
	}
}
