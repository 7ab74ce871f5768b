package app_test

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/fault"
	"sayso/app/upstream/upstreamtest"
	"sayso/app/wire"
)

func (g gated) subscribe(sessionID string, item int) string {
	g.t.Helper()
	call := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"resources/subscribe","params":{"uri":"shop://%d"}}`, item)
	return g.postMCP(call, session, sessionID).is(200).body
}

func TestOneKeyCannotUseUpAGatesSubscriptions(t *testing.T) {
	g := startShop(t, allowAll)
	for item := range 250 {
		lacks(t, g.subscribe(fmt.Sprint(item%5), item), "error")
	}
	contains(t, g.subscribe("new", 250), "this key has subscribed to 250 resources")
	lacks(t, g.subscribe("new", 7), "error")
	other := g.gated
	other.site = g.as(g.newKey("other", wire.KeyInput{}))
	lacks(t, other.subscribe("new", 250), "error")

	g.postMCP(`{"jsonrpc":"2.0","id":1,"method":"resources/unsubscribe","params":{"uri":"shop://0"}}`, session, "0").is(200)
	lacks(t, g.subscribe("new", 250), "error")
}

func TestSubscriptionsEndFiveMinutesAfterTheirClientHasGone(t *testing.T) {
	var subscribed atomic.Int64
	server := sdk.NewServer(&sdk.Implementation{Name: "shop", Version: "1"}, &sdk.ServerOptions{
		HasResources:       true,
		SubscribeHandler:   func(context.Context, *sdk.SubscribeRequest) error { subscribed.Add(1); return nil },
		UnsubscribeHandler: func(context.Context, *sdk.UnsubscribeRequest) error { subscribed.Add(-1); return nil },
	})
	g := startGate(t, allowAll+", "+upstreamtest.Serve(t, sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)))
	for item, sessionID := range []string{"listening", "calling", "gone", ""} {
		g.subscribe(sessionID, item)
	}
	listen := must(http.NewRequestWithContext(t.Context(), http.MethodGet, g.url+"/gates/shop/mcp", nil))(t)
	listen.Header.Set(session, "listening")
	stream := must((&http.Client{Transport: bearer(g.key.Key)}).Do(listen))(t) //nolint:bodyclose // the next line does
	defer stream.Body.Close()
	g.waiters(4)
	g.clock.Advance(4 * time.Minute)
	g.postMCP(`{"jsonrpc":"2.0","id":1,"method":"ping"}`, session, "calling").is(200)
	equal(t, subscribed.Load(), 4)
	g.clock.Advance(time.Minute)
	g.eventually("two to be left", func() bool { return subscribed.Load() == 2 })

	must(g.Keys.Revoke(t.Context(), operator, "bot"))(t)
	g.eventually("none to be left", func() bool {
		g.clock.Advance(time.Minute)
		return subscribed.Load() == 0
	})
}

func TestASessionThatWasDeletedIsNotFound(t *testing.T) {
	g := startShop(t, allowAll)
	c := g.client(oldProtocol, nil)
	id := c.ID()
	must(0, c.Close())(t)
	g.postMCP(toolCall(`{"name":"list_orders"}`), session, id).fails(fault.NotFound)
	equal(t, g.ran(), "")
	g.postMCP(toolCall(`{"name":"list_orders"}`), session, "one from before a restart").is(200)
}
