package upstream

import (
	"context"
	"errors"
	"sync"
)

const mostSubscriptions = 1000

// ErrTooManySubscriptions refuses a subscription past the limit.
var ErrTooManySubscriptions = errors.New("this gate's clients have subscribed to 1,000 resources, which is the limit")

// subscription is the one that stands for all clients who want a resource's updates.
type subscription struct {
	clients int
	stop    func()
}

// Subscribe has a resource's updates announced, also after a restart, until stop.
func (s *Server) Subscribe(ctx context.Context, uri string) (stop func(), err error) {
	conn, err := s.Conn(ctx)
	if err != nil {
		return nil, err
	}
	s.subscribing.Lock()
	defer s.subscribing.Unlock()
	sub := s.subscriptions[uri]
	if sub == nil {
		if len(s.subscriptions) == mostSubscriptions {
			return nil, ErrTooManySubscriptions
		}
		sub = &subscription{}
		if err := sub.begin(ctx, conn, uri); err != nil {
			return nil, err
		}
		s.subscriptions[uri] = sub
	}
	sub.clients++
	return sync.OnceFunc(func() { s.unsubscribe(uri) }), nil
}

func (sub *subscription) begin(ctx context.Context, conn *Conn, uri string) (err error) {
	ctx, cancel := context.WithTimeout(ctx, noticePatience)
	defer cancel()
	sub.stop, err = conn.subscribe(ctx, uri)
	return err
}

func (s *Server) unsubscribe(uri string) {
	s.subscribing.Lock()
	defer s.subscribing.Unlock()
	sub := s.subscriptions[uri]
	sub.clients--
	if sub.clients == 0 {
		delete(s.subscriptions, uri)
		sub.stop()
	}
}

func (s *Server) subscribeAgain(conn *Conn) {
	s.subscribing.Lock()
	defer s.subscribing.Unlock()
	for uri, sub := range s.subscriptions {
		_ = sub.begin(conn.alive, conn, uri) // the resource may have gone with the restart
	}
}
