package gateway

import (
	"context"

	"sayso/app/fault"
	"sayso/app/rpc"
)

// A client that shakes hands may hold a call or its stream open at one node, and send what concerns those to another.

// mostNews is how much waits for an upstream that is slow to take subscriptions. More is dropped, or it would hold up the store.
const mostNews = 1000

type newsKind string

const (
	callCancelled newsKind = "cancelled"
	subscribed    newsKind = "subscribed"
	unsubscribed  newsKind = "unsubscribed"
	// streamOpened asks for the session's subscriptions.
	streamOpened newsKind = "listening"
	sessionEnded newsKind = "ended"
)

// sessionNews is what a client has done at one node.
type sessionNews struct {
	Key     string   `json:"key"`
	Session string   `json:"session"`
	Kind    newsKind `json:"kind"`
	// Subject is a call's id, or a resource's URI.
	Subject string `json:"subject"`
}

func (g *Gateway) tellNodes(ctx context.Context, id sessionID, kind newsKind, subject string) error {
	if id.id == "" {
		return nil
	}
	return g.Gates.TellNodes(ctx, g.Gate, rpc.Encode(sessionNews{id.key, id.id, kind, subject}))
}

// hearNodes acts on the other nodes' news until ctx ends.
func (g *Gateway) hearNodes(ctx context.Context) {
	waiting := make(chan sessionNews, mostNews)
	stop := g.Gates.HearNodes(g.Gate, func(text rpc.JSON) {
		news := rpc.Decode[sessionNews](text)
		if news.Kind == callCancelled { // at once, since the call may be approved at any moment
			g.actOn(ctx, news)
			return
		}
		select {
		case waiting <- news:
		default:
		}
	})
	go func() {
		defer stop()
		for {
			select {
			case news := <-waiting:
				g.actOn(ctx, news)
			case <-ctx.Done():
				return
			}
		}
	}()
}

func (g *Gateway) actOn(ctx context.Context, news sessionNews) {
	id := sessionID{news.Key, news.Session}
	if news.Kind == sessionEnded {
		g.endSession(id)
		return
	}
	s, known := g.sessions.Peek(id)
	if !known {
		return
	}
	switch news.Kind {
	case callCancelled:
		s.cancel(news.Subject)
	case subscribed:
		g.adoptSubscription(ctx, id, s, news.Subject)
	case unsubscribed:
		s.setSubscription(news.Subject, nil)
	case streamOpened:
		for _, uri := range s.subscribedURIs() {
			if err := g.tellNodes(ctx, id, subscribed, uri); err != nil {
				fault.Log(ctx, g.Log, err)
			}
		}
	case sessionEnded:
	}
}

// adoptSubscription subscribes at this node's upstream too, if the client's stream may be here.
func (g *Gateway) adoptSubscription(ctx context.Context, id sessionID, s *session, uri string) {
	if !s.isVisited() || s.isSubscribed(uri) {
		return
	}
	leave := s.visit(g.Upstream.Clock)
	defer leave()
	if err := g.subscribe(ctx, id.key, s, uri); err != nil {
		g.logFailure(ctx, err)
	}
}
