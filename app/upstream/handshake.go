package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/rpc"
)

// The changes that a server announces.
const (
	ToolsChanged     = "notifications/tools/list_changed"
	PromptsChanged   = "notifications/prompts/list_changed"
	ResourcesChanged = "notifications/resources/list_changed"
	ResourceUpdated  = "notifications/resources/updated"
)

// listenAgainAfter keeps a server that ends each stream at once from being flooded.
const listenAgainAfter = 5 * time.Second

// shakeHands tries both of MCP's beginnings. A command gets the older first, since some exit at any other
// first message. A URL gets the newer first, since a server without sessions announces changes only there.
func (c *Conn) shakeHands(ctx context.Context) error {
	first, second := c.initialize, c.discover
	if c.options.URL != "" {
		first, second = second, first
	}
	err := first(ctx)
	if err == nil || c.alive.Err() != nil || ctx.Err() != nil {
		return err
	}
	secondErr := second(ctx)
	if secondErr == nil || secondErr.Error() == err.Error() {
		return secondErr
	}
	return errors.Join(err, secondErr)
}

func (c *Conn) clientInfo() rpc.JSON {
	return rpc.Encode(rpc.Object{"name": rpc.Encode("sayso"), "version": rpc.Encode(c.options.Version)})
}

// result is Call for Sayso's own use, to which the server's error is one like any other.
func (c *Conn) result(ctx context.Context, method string, params rpc.Object) (rpc.Object, error) {
	reply, err := c.Call(ctx, method, params, nil)
	if err == nil && reply.Error != nil {
		return nil, fmt.Errorf("%s: %w", method, reply.Error)
	}
	return reply.Result, err
}

func (c *Conn) initialize(ctx context.Context) error {
	c.protocol.Store("")
	result, err := c.result(ctx, "initialize", rpc.Object{
		"protocolVersion": rpc.Encode(rpc.LastHandshakeProtocol), "capabilities": rpc.JSON("{}"), "clientInfo": c.clientInfo(),
	})
	if err != nil {
		return err
	}
	protocol := result.Text("protocolVersion")
	if !slices.Contains(sdk.SupportedProtocolVersions(), protocol) {
		return fmt.Errorf("it speaks version %.40q of MCP, which this Sayso does not", protocol)
	}
	c.protocol.Store(protocol)
	c.Info, c.Instructions, c.Capabilities = result["serverInfo"], result["instructions"], result.Object("capabilities")
	if err := c.tell(rpc.Message{Method: "notifications/initialized"}); err != nil {
		return err
	}
	if remote, isRemote := c.transport.(*endpoint); isRemote {
		go c.keepListening(c.alive, remote.listen)
	}
	return nil
}

func (c *Conn) discover(ctx context.Context) error {
	c.protocol.Store(rpc.StatelessProtocol)
	result, err := c.result(ctx, "server/discover", nil)
	if err != nil {
		return err
	}
	if !slices.Contains(rpc.Get[[]string](result, "supportedVersions"), rpc.StatelessProtocol) {
		return errors.New("server/discover: it does not speak " + rpc.StatelessProtocol)
	}
	c.Info, c.Instructions, c.Capabilities = result.Meta()[sdk.MetaKeyServerInfo], result["instructions"], result.Object("capabilities")
	wanted := sdk.NotificationSubscriptions{
		ToolsListChanged: c.Announces("tools", "listChanged"), PromptsListChanged: c.Announces("prompts", "listChanged"),
		ResourcesListChanged: c.Announces("resources", "listChanged"),
	}
	if wanted.ToolsListChanged || wanted.PromptsListChanged || wanted.ResourcesListChanged {
		go c.keepListening(c.alive, c.listenFor(wanted))
	}
	return nil
}

// Announces reports whether the server has a capability of a feature, such as listChanged of tools.
func (c *Conn) Announces(feature, capability string) bool {
	return rpc.Get[bool](c.Capabilities.Object(feature), capability)
}

// listener holds a stream of changes open, and reports whether another is worth trying.
type listener func(context.Context) (again bool)

func (c *Conn) listenFor(wanted sdk.NotificationSubscriptions) listener {
	return func(ctx context.Context) bool {
		reply, _ := c.Call(ctx, "subscriptions/listen", rpc.Object{"notifications": rpc.Encode(wanted)}, nil)
		return reply.Error == nil
	}
}

// keepListening goes by the real clock, since it waits for another machine.
func (c *Conn) keepListening(ctx context.Context, listen listener) {
	for listen(ctx) {
		c.tools.forget() // a change may go unannounced meanwhile
		select {
		case <-ctx.Done():
			return
		case <-time.After(cmp.Or(c.options.patience, listenAgainAfter)):
		}
	}
}

// subscribe has the server announce a resource's updates, until stop.
func (c *Conn) subscribe(ctx context.Context, uri string) (stop func(), err error) {
	if c.isStateless() {
		listening, stop := context.WithCancel(c.alive)
		go c.keepListening(listening, c.listenFor(sdk.NotificationSubscriptions{ResourceSubscriptions: []string{uri}}))
		return stop, nil
	}
	params := rpc.Object{"uri": rpc.Encode(uri)}
	_, err = c.result(ctx, "resources/subscribe", params)
	return func() {
		ctx, cancel := context.WithTimeout(c.alive, noticePatience)
		defer cancel()
		_, _ = c.result(ctx, "resources/unsubscribe", params) // otherwise its updates go to nobody
	}, err
}
