package gateway

import (
	"context"
	"errors"
	"maps"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/rpc"
	"sayso/app/upstream"
)

// mostChanges is how many changes wait for a client that is slow to read. Further ones are dropped, or it would hold up all others.
const mostChanges = 64

// listener is a client's interest in the upstream's changes.
type listener struct {
	lists   sdk.NotificationSubscriptions
	session *session // which has the resources
	changes chan rpc.Message
}

func newListener(lists sdk.NotificationSubscriptions, s *session) *listener {
	return &listener{lists, s, make(chan rpc.Message, mostChanges)}
}

// listenerOf is for a client that shakes hands, which hears of every list.
func listenerOf(s *session) *listener {
	return newListener(sdk.NotificationSubscriptions{ToolsListChanged: true, PromptsListChanged: true, ResourcesListChanged: true}, s)
}

func (l *listener) wants(change rpc.Message) bool {
	switch change.Method {
	case upstream.ToolsChanged:
		return l.lists.ToolsListChanged
	case upstream.PromptsChanged:
		return l.lists.PromptsListChanged
	case upstream.ResourcesChanged:
		return l.lists.ResourcesListChanged
	}
	return l.session.isSubscribed(change.Params.Text("uri"))
}

func (l *listener) offer(change rpc.Message) {
	if l.wants(change) {
		select {
		case l.changes <- change:
		default:
		}
	}
}

// relay sends a client its changes for as long as it may stay. It calls begin first, when none can be missed any more.
// subscriptionID is nil for a client that shakes hands.
func (g *Gateway) relay(ctx context.Context, c client, l *listener, subscriptionID rpc.JSON, begin func()) error {
	g.listeners.Store(l, true)
	defer g.listeners.Delete(l)
	var sending sync.WaitGroup
	defer sending.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	return g.Gates.Linger(ctx, c.principal, g.Gate, func() {
		begin()
		sending.Go(func() {
			for {
				select {
				case change := <-l.changes:
					c.send(underSubscription(change, subscriptionID))
				case <-ctx.Done():
					return
				}
			}
		})
	})
}

// underSubscription gives a change the client's subscription id, in place of the one that Sayso has at the upstream.
func underSubscription(change rpc.Message, id rpc.JSON) rpc.Message {
	params, meta := rpc.Object{}, change.Params.Meta()
	maps.Copy(params, change.Params)
	delete(meta, sdk.MetaKeySubscriptionID)
	if id != nil {
		meta[sdk.MetaKeySubscriptionID] = id
	}
	params.SetMeta(meta)
	if len(params) == 0 {
		params = nil
	}
	return rpc.Message{Method: change.Method, Params: params}
}

func (g *Gateway) subscribe(ctx context.Context, keyName string, s *session, uri string) error {
	const longest = 4000 // so that it fits the message which tells other nodes
	if uri == "" || len(uri) > longest {
		return invalidParams("Give the resource's uri, of at most %d bytes.", longest)
	}
	if !g.shares.take(keyName, uri) {
		return invalidParams("There can be no further subscription: this key has subscribed to %d resources, which is the limit.", mostPerKey)
	}
	stop, err := g.upstream.Subscribe(ctx, uri)
	if err != nil {
		g.shares.release(keyName, uri)
	}
	switch {
	case errors.Is(err, upstream.ErrTooManySubscriptions):
		return invalidParams("There can be no further subscription: %v.", err)
	case err != nil:
		return errors.Join(errUpstream, err)
	}
	s.setSubscription(uri, func() {
		stop()
		g.shares.release(keyName, uri)
	})
	return nil
}

// listen serves subscriptions/listen, by which a client without a handshake hears of changes.
func (x *exchange) listen(ctx context.Context) (rpc.Object, error) {
	wanted := rpc.Get[*sdk.NotificationSubscriptions](x.call.Params, "notifications")
	if wanted == nil {
		return nil, invalidParams("Say in notifications what to hear of.")
	}
	conn, err := x.upstream.Conn(ctx)
	if err != nil {
		return nil, err
	}
	agreed := sdk.NotificationSubscriptions{
		ToolsListChanged:     wanted.ToolsListChanged && conn.Announces("tools", "listChanged"),
		PromptsListChanged:   wanted.PromptsListChanged && conn.Announces("prompts", "listChanged"),
		ResourcesListChanged: wanted.ResourcesListChanged && conn.Announces("resources", "listChanged"),
	}
	if conn.Announces("resources", "subscribe") {
		agreed.ResourceSubscriptions = wanted.ResourceSubscriptions
	}
	own := newSession()
	defer own.unsubscribeAll()
	for _, uri := range agreed.ResourceSubscriptions {
		if err := x.subscribe(ctx, x.keyName, own, uri); err != nil {
			return nil, err
		}
	}
	acknowledgement := rpc.Message{Method: "notifications/subscriptions/acknowledged", Params: rpc.Object{"notifications": rpc.Encode(agreed)}}
	err = x.relay(ctx, x.client, newListener(agreed, own), x.call.ID, func() { x.send(underSubscription(acknowledgement, x.call.ID)) })
	return underSubscription(rpc.Message{}, x.call.ID).Params, err
}
