package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/rpc"
	"sayso/app/upstream"
)

// client is who has sent a message.
type client struct {
	principal identity.Principal
	keyName   string
	// sessionID is zero on stdio.
	sessionID sessionID
	session   *session
	// send passes a notification to it.
	send func(rpc.Message)
}

// exchange is one call on its way to a reply.
type exchange struct {
	*Gateway
	client
	call rpc.Message
	meta rpc.Object
	// protocol is empty for a client that shakes hands.
	protocol string
}

func (g *Gateway) newExchange(c client, call rpc.Message) *exchange {
	meta := call.Params.Meta()
	return &exchange{Gateway: g, client: c, call: call, meta: meta, protocol: meta.Text(sdk.MetaKeyProtocolVersion)}
}

func (x *exchange) isStateless() bool { return x.protocol >= rpc.StatelessProtocol }

// reply answers the call, whatever goes wrong.
func (x *exchange) reply(ctx context.Context) (reply rpc.Message) {
	defer func() {
		if p := recover(); p != nil {
			reply = rpc.Message{ID: x.call.ID, Error: x.explain(ctx, fmt.Errorf("panic in %.40s: %v\n%s", x.call.Method, p, debug.Stack()))}
		}
	}()
	result, err := x.dispatch(fault.BeginCall(ctx))
	if err != nil {
		return rpc.Message{ID: x.call.ID, Error: x.explain(ctx, err)}
	}
	if x.isStateless() {
		x.completeStateless(result)
	}
	return rpc.Message{ID: x.call.ID, Result: result}
}

// dispatch passes on only the methods that it knows, since another could do anything.
func (x *exchange) dispatch(ctx context.Context) (rpc.Object, error) {
	if err := x.checkProtocol(); err != nil {
		return nil, err
	}
	switch x.call.Method {
	case "tools/call":
		return x.callTool(ctx)
	case "tools/list":
		return x.listTools(ctx)
	case "resources/list", "resources/templates/list", "resources/read", "prompts/list", "prompts/get", "completion/complete":
		return x.forward(ctx)
	}
	if x.isStateless() {
		return x.dispatchStateless(ctx)
	}
	switch x.call.Method {
	case "initialize":
		return x.initialize(ctx)
	case "ping":
		return rpc.Object{}, nil
	case "resources/subscribe":
		uri := x.call.Params.Text("uri")
		if err := x.subscribe(ctx, x.keyName, x.session, uri); err != nil {
			return nil, err
		}
		return rpc.Object{}, x.tellNodes(ctx, x.sessionID, subscribed, uri)
	case "resources/unsubscribe":
		uri := x.call.Params.Text("uri")
		x.session.setSubscription(uri, nil)
		return rpc.Object{}, x.tellNodes(ctx, x.sessionID, unsubscribed, uri)
	}
	return nil, x.noMethod()
}

func (x *exchange) dispatchStateless(ctx context.Context) (rpc.Object, error) {
	switch x.call.Method {
	case "server/discover":
		return x.discover(ctx)
	case "subscriptions/listen":
		return x.listen(ctx)
	case "tasks/get", "tasks/update", "tasks/cancel":
		return x.serveTask(ctx)
	}
	return nil, x.noMethod()
}

func (x *exchange) noMethod() error {
	return &rpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: fmt.Sprintf("A Sayso gate has no method %.60q.", x.call.Method)}
}

func invalidParams(format string, args ...any) error {
	return &rpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf(format, args...)}
}

func (x *exchange) checkProtocol() error {
	switch {
	case !x.isStateless():
		return nil
	case x.protocol != rpc.StatelessProtocol:
		return &rpc.Error{
			Code: sdk.CodeUnsupportedProtocolVersion, Message: "Use one of the supported versions of MCP.",
			Data: rpc.Encode(sdk.UnsupportedProtocolVersionData{Supported: protocols(), Requested: x.protocol}),
		}
	case x.meta[sdk.MetaKeyClientCapabilities].Kind() != '{':
		return invalidParams("Give %s in _meta.", sdk.MetaKeyClientCapabilities)
	}
	return nil
}

// protocols leaves out any that a later SDK may bring, and this package does not know.
func protocols() []string {
	return slices.DeleteFunc(sdk.SupportedProtocolVersions(), func(version string) bool { return version > rpc.StatelessProtocol })
}

func (x *exchange) initialize(ctx context.Context) (rpc.Object, error) {
	conn, err := x.upstream.Conn(ctx)
	if err != nil {
		return nil, err
	}
	protocol := x.call.Params.Text("protocolVersion")
	if protocol >= rpc.StatelessProtocol || !slices.Contains(protocols(), protocol) {
		protocol = rpc.LastHandshakeProtocol
	}
	result := rpc.Object{"protocolVersion": rpc.Encode(protocol), "serverInfo": x.serverInfo(conn), "capabilities": rpc.Encode(capabilities(conn))}
	return withInstructions(result, conn), nil
}

func (x *exchange) discover(ctx context.Context) (rpc.Object, error) {
	conn, err := x.upstream.Conn(ctx)
	if err != nil {
		return nil, err
	}
	offered := capabilities(conn)
	offered["extensions"] = rpc.Encode(rpc.Object{rpc.TasksExtension: rpc.JSON("{}")})
	return withInstructions(rpc.Object{"supportedVersions": rpc.Encode(protocols()), "capabilities": rpc.Encode(offered)}, conn), nil
}

func withInstructions(result rpc.Object, conn *upstream.Conn) rpc.Object {
	if conn.Instructions != nil {
		result["instructions"] = conn.Instructions
	}
	return result
}

// capabilities are those of the upstream's that pass a gate. Its log and its own tasks would show one key's calls to another.
func capabilities(conn *upstream.Conn) rpc.Object {
	return conn.Capabilities.Only("tools", "resources", "prompts", "completions")
}

func (x *exchange) serverInfo(conn *upstream.Conn) rpc.JSON {
	if conn != nil && conn.Info != nil {
		return conn.Info
	}
	return rpc.Encode(sdk.Implementation{Name: x.Gate.Name, Version: x.Upstream.Version})
}

// completeStateless adds what a result needs from 2026-07-28 on, and an older upstream does not give.
func (x *exchange) completeStateless(result rpc.Object) {
	result["resultType"] = rpc.Encode(cmp.Or(result.Text("resultType"), "complete"))
	switch x.call.Method {
	case "server/discover", "tools/list", "prompts/list", "resources/list", "resources/templates/list", "resources/read":
		result["cacheScope"] = rpc.Encode("private") // what is listed depends on the key
		if result["ttlMs"] == nil {
			result["ttlMs"] = rpc.JSON("0")
		}
	}
	meta := result.Meta()
	meta[sdk.MetaKeyServerInfo] = x.serverInfo(x.upstream.Connected())
	result.SetMeta(meta)
}

func (x *exchange) forward(ctx context.Context) (rpc.Object, error) {
	conn, err := x.upstream.Conn(ctx)
	if err != nil {
		return nil, err
	}
	reply, err := conn.Call(ctx, x.call.Method, x.call.Params, x.progress())
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUpstream, err)
	}
	return x.resultOf(reply)
}

var errNeedsInput = &rpc.Error{Code: jsonrpc.CodeInternalError, Message: "The server behind this gate asked for more input, which the gate cannot pass on for this call."}

func needsInput(reply rpc.Message) bool { return reply.Result.Text("resultType") == "input_required" }

func (x *exchange) resultOf(reply rpc.Message) (rpc.Object, error) {
	switch {
	case reply.Error != nil:
		return nil, reply.Error
	case !x.isStateless() && needsInput(reply):
		return nil, errNeedsInput
	}
	return reply.Result, nil
}

// progress returns a way to pass the upstream's progress on under the client's own token, or nil if it asked for none.
func (x *exchange) progress() func(rpc.Object) {
	token := x.meta["progressToken"]
	if token == nil {
		return nil
	}
	return func(params rpc.Object) {
		params["progressToken"] = token
		x.send(rpc.Message{Method: "notifications/progress", Params: params})
	}
}

var errUpstream = errors.New("the upstream gave no reply")

// explain keeps the upstream's failures in the log, since their words may hold its credentials.
func (x *exchange) explain(ctx context.Context, err error) *rpc.Error {
	if own, ok := errors.AsType[*rpc.Error](err); ok {
		return own
	}
	if errors.Is(err, errUpstream) || errors.Is(err, upstream.ErrNotSent) {
		x.logFailure(ctx, err)
		return &rpc.Error{Code: jsonrpc.CodeInternalError, Message: x.unreachable()}
	}
	e := fault.Explain(ctx, x.Log, err)
	if e.Cause != nil || e.Code == fault.Unavailable {
		return &rpc.Error{Code: jsonrpc.CodeInternalError, Message: e.Detail}
	}
	return &rpc.Error{Code: jsonrpc.CodeInvalidParams, Message: e.Detail}
}

func (g *Gateway) unreachable() string {
	return fmt.Sprintf("The server behind the gate %s cannot be reached. Try again shortly; if it goes on, Sayso's log says why.", g.Gate.Name)
}

func (g *Gateway) logFailure(ctx context.Context, err error) {
	if !errors.Is(err, context.Canceled) && !errors.Is(err, upstream.ErrDown) { // whoever found it down has said so
		g.Log.WarnContext(ctx, "a call to a gate's upstream failed", "error", err)
	}
}
