package app_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/upstream/upstreamtest"
	"sayso/app/wire"
)

func TestAClientThatDoesNotReadItsProgressHoldsUpNoOtherKey(t *testing.T) {
	server, flooded := upstreamtest.New(t).Server(), make(chan struct{})
	server.AddTool(&sdk.Tool{Name: "flood", InputSchema: json.RawMessage(`{"type":"object"}`)}, func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		defer close(flooded)
		progress := &sdk.ProgressNotificationParams{ProgressToken: call.Params.GetProgressToken(), Message: strings.Repeat("x", 30_000)}
		for range 1000 { // more than the sockets and the gate's queue hold
			if err := call.Session.NotifyProgress(ctx, progress); err != nil {
				return nil, err
			}
		}
		return &sdk.CallToolResult{}, nil
	})
	g := startGate(t, allowAll+", "+upstreamtest.Serve(t, sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)))
	body := strings.NewReader(toolCall(`{"name":"flood","_meta":{"progressToken":1}}`))
	unread := must((&http.Client{Transport: bearer(g.key.Key)}).Post(g.url+"/gates/shop/mcp", "application/json", body))(t) //nolint:bodyclose // the next line does
	defer unread.Body.Close()
	<-flooded
	g.site = g.as(g.newKey("other", wire.KeyInput{}))
	equal(t, g.client(newProtocol, nil).use("list_orders", ""), "done")
}
