package gateway

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/auth"
	"sayso/app/fault"
	"sayso/app/rpc"
	"sayso/app/wire"
)

// maxBodyBytes is the limit on a call that a rule allows. One that is held may have 1 MB.
const maxBodyBytes = 4_000_000

// Path is where a gate's upstream is served, below base_url.
func Path(gate string) string { return "/gates/" + gate + "/mcp" }

// NotFound answers at the Path of a gate that has no gateway.
func NotFound(w http.ResponseWriter, _ *http.Request) {
	wire.RespondProblem(w, fault.New(fault.NotFound, "There is no gate of this name with a command or a url. The operator sees those that there are with sayso gates list."))
}

// Handler serves Streamable HTTP to callers with one of the gate's keys, or a token that stands for one.
func (g *Gateway) Handler(site auth.Site, signIn *auth.OAuth) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := g.serveHTTP(w, r, site, signIn); err != nil {
			wire.RespondProblem(w, fault.Explain(r.Context(), g.Log, err))
		}
	})
}

// serveHTTP has written nothing if it returns an error.
func (g *Gateway) serveHTTP(w http.ResponseWriter, r *http.Request, site auth.Site, signIn *auth.OAuth) error {
	principal, err := signIn.Admit(w, r, site, Path(g.Gate.Name))
	if err != nil {
		return err
	}
	keyName, err := g.Gates.Caller(r.Context(), principal, g.Gate)
	if err != nil {
		return err
	}
	id := sessionID{keyName, fmt.Sprintf("%.100s", r.Header.Get(rpc.SessionHeader))}
	if g.endedSessions.Contains(id) {
		return fault.New(fault.NotFound, "This session has been ended. Send initialize without %s to begin another.", rpc.SessionHeader)
	}
	out := &stream{w: w}
	defer out.close()
	c := client{principal: principal, keyName: keyName, sessionID: id, session: g.sessionOf(id), send: out.notify}
	leave := c.session.visit(g.Upstream.Clock)
	defer leave()
	switch {
	case r.Method == http.MethodPost:
		return g.post(out, r, c)
	case r.Method == http.MethodGet && id.id != "":
		if err := g.tellNodes(r.Context(), id, streamOpened, ""); err != nil {
			return err
		}
		err := g.relay(r.Context(), c, listenerOf(c.session), nil, out.begin)
		if out.close() {
			return nil
		}
		return err
	case r.Method == http.MethodDelete && id.id != "":
		if err := g.tellNodes(r.Context(), id, sessionEnded, ""); err != nil {
			return err
		}
		g.endSession(id)
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	w.Header().Set("Allow", http.MethodPost)
	return fault.New(fault.MethodNotAllowed, "This is an MCP endpoint. Give its URL to a client that speaks Streamable HTTP.")
}

func (g *Gateway) post(out *stream, r *http.Request, c client) error {
	body, err := wire.ReadBodyUpTo(out.w, r, maxBodyBytes)
	if errors.Is(err, wire.ErrBodyTooLarge) {
		return fault.New(fault.TooLarge, "Nothing ran: the call is larger than a gate's limit of 4 MB.")
	}
	if err != nil {
		return err
	}
	m, ok := rpc.Parse(body)
	if !ok {
		out.finish(http.StatusBadRequest, unreadable(body))
		return nil
	}
	if !m.IsCall() {
		if err := g.cancel(r.Context(), c, cancelledBy(m)); err != nil {
			return err
		}
		out.w.WriteHeader(http.StatusAccepted)
		return nil
	}
	x := g.newExchange(c, m)
	if mismatch := x.checkHeaders(r.Header); mismatch != nil {
		out.finish(http.StatusBadRequest, rpc.Message{ID: m.ID, Error: mismatch})
		return nil
	}
	if m.Method == "initialize" {
		out.w.Header().Set(rpc.SessionHeader, rand.Text())
	}
	ctx, done := c.session.begin(r.Context(), m.ID)
	defer done()
	out.keepAlive()
	if mismatch := x.checkParamHeaders(ctx, r.Header); mismatch != nil { // after keepAlive, since it waits for an upstream that is starting
		out.finish(http.StatusBadRequest, rpc.Message{ID: m.ID, Error: mismatch})
		return nil
	}
	reply := x.reply(ctx)
	out.finish(x.statusOf(reply), reply)
	return nil
}

// cancel ends a client's call, at whichever node that is.
func (g *Gateway) cancel(ctx context.Context, c client, callID string) error {
	if callID == "" || c.session.cancel(callID) {
		return nil
	}
	return g.tellNodes(context.WithoutCancel(ctx), c.sessionID, callCancelled, callID)
}

// unreadable is the reply to what is not one message.
func unreadable(text []byte) rpc.Message {
	e := &rpc.Error{Code: jsonrpc.CodeParseError, Message: "Send one JSON-RPC 2.0 message at a time, with an object as its params."}
	if json.Valid(text) {
		e.Code = jsonrpc.CodeInvalidRequest
	}
	return rpc.Message{ID: rpc.JSON("null"), Error: e}
}

// checkHeaders refuses a call whose headers would tell a proxy something other than its body tells the gate.
func (x *exchange) checkHeaders(header http.Header) *rpc.Error {
	protocol, member := header.Get(rpc.ProtocolHeader), rpc.NameMember(x.call.Method)
	switch {
	case !x.isStateless() && protocol >= rpc.StatelessProtocol:
		return &rpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("Give %s in _meta.", sdk.MetaKeyProtocolVersion)}
	case !x.isStateless() && protocol != "" && !slices.Contains(protocols(), protocol):
		return &rpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("Use one of these versions of MCP: %v.", protocols())}
	case !x.isStateless():
		return nil
	case protocol != x.protocol:
		return headerMismatch(rpc.ProtocolHeader)
	case header.Get(rpc.MethodHeader) != x.call.Method:
		return headerMismatch(rpc.MethodHeader)
	case member != "" && !rpc.HeaderSays(header.Get(rpc.NameHeader), x.call.Params.Text(member)):
		return headerMismatch(rpc.NameHeader)
	}
	return nil
}

func headerMismatch(name string) *rpc.Error {
	return &rpc.Error{Code: sdk.CodeHeaderMismatch, Message: fmt.Sprintf("The header %s must say what the body does.", name)}
}

// statusOf gives some errors a status of their own, as MCP does from 2026-07-28 on.
func (x *exchange) statusOf(reply rpc.Message) int {
	if reply.Error == nil || !x.isStateless() {
		return http.StatusOK
	}
	switch reply.Error.Code {
	case jsonrpc.CodeMethodNotFound:
		return http.StatusNotFound
	case jsonrpc.CodeInvalidParams, sdk.CodeMissingRequiredClientCapabilities, sdk.CodeUnsupportedProtocolVersion:
		return http.StatusBadRequest
	}
	return http.StatusOK
}
