// Package mcp is the door for agents that speak the Model Context Protocol.
package mcp

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/chat"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/present"
	"sayso/app/results"
	"sayso/app/rpc"
	"sayso/app/task"
	"sayso/app/usage"
	"sayso/app/wire"
	"sayso/assets"
)

// Some clients show a model only these and the tools' names until it searches.
const instructions = `Sayso gets an answer from a person who is not in this chat. Reach for it when you need details (an address, an RSVP), a choice (a date, an option), a survey or an approval (a refund, a deploy) from someone else, instead of asking your user to relay the question.
createRequest returns a link for each person. They answer on a phone, with no account. getStatus with wait returns their answer as JSON that is valid under your schema.
People can take hours or days. Keep the requestId, or find it later with listRequests. Every result has "next", which says what to do now.`

// room is the size of the largest result. Some clients cut one at about 12,000 characters.
const room = 9800

// Parts are what the door works with.
type Parts struct {
	Presenter present.Presenter
	Results   *results.Service
	Chat      *chat.Service
	Tasks     *task.Service
	Usage     *usage.Service
	// Drain answers all who are waiting. It is called when a client on stdio has gone.
	Drain   func()
	Log     *slog.Logger
	Version string
}

// Server offers the tools, resources and prompts.
type Server struct {
	Parts
	sdk      func() *sdk.Server // built at the first call, which keeps the start quick and small
	counting sync.WaitGroup
}

// The keys of who is calling: the transport sets the principal, and identify the name that the client gives itself.
type (
	principalKey struct{}
	clientKey    struct{}
)

// principalOf returns the zero Principal, which may do nothing, if there is none.
func principalOf(ctx context.Context) identity.Principal {
	p, _ := ctx.Value(principalKey{}).(identity.Principal)
	return p
}

// presenter returns the operations as this caller gets them.
func (s *Server) presenter(ctx context.Context) present.Presenter {
	pr := s.Presenter
	pr.Client, _ = ctx.Value(clientKey{}).(string)
	pr.Room = room
	return pr
}

// New returns a Server.
func New(p Parts) *Server {
	s := &Server{Parts: p}
	s.sdk = sync.OnceValue(s.build)
	return s
}

func (s *Server) build() *sdk.Server {
	capabilities := &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Resources: &sdk.ResourceCapabilities{}, Prompts: &sdk.PromptCapabilities{}}
	capabilities.AddExtension(rpc.TasksExtension, nil)
	server := sdk.NewServer(
		&sdk.Implementation{Name: "sayso", Title: "Sayso", Description: "Ask a person by link, and get validated JSON back.", Version: s.Version, Icons: icons()},
		&sdk.ServerOptions{Instructions: instructions, Capabilities: capabilities, SetCacheable: setCacheable},
	)
	s.addTools(server)
	s.addTasks(server)
	s.addResources(server)
	addPrompts(server)
	server.AddReceivingMiddleware(s.identify, s.waitAsTask)
	return server
}

func icons() []sdk.Icon {
	icon, _ := assets.Static.ReadFile("static/icon.svg") // embedded, and read by a test
	return []sdk.Icon{{Source: "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(icon), MIMEType: "image/svg+xml", Sizes: []string{"any"}}}
}

// setCacheable keeps results out of shared caches, which the protocol allows by default.
func setCacheable(_ context.Context, req sdk.Request, c *sdk.Cacheable) {
	c.CacheScope = "private"
	if _, read := req.(*sdk.ReadResourceRequest); !read {
		c.TTLMs = int(time.Hour.Milliseconds()) // the lists change only with a release
	}
}

// identify notes the client's name, and keeps a panic from ending the process, as the SDK would let it.
func (s *Server) identify(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (_ sdk.Result, err error) {
		defer func() {
			if p := recover(); p != nil {
				err = s.protocolError(ctx, fmt.Errorf("panic in %s: %v\n%s", method, p, debug.Stack()))
			}
		}()
		return next(context.WithValue(fault.BeginCall(ctx), clientKey{}, clientName(req)), method, req)
	}
}

func clientName(req sdk.Request) string {
	var name string
	if named, ok := req.(interface{ ClientInfo() *sdk.Implementation }); ok && named.ClientInfo() != nil {
		name = named.ClientInfo().Name
	}
	// Over HTTP an older client names itself only once, and that is not kept.
	if extra := req.GetExtra(); name == "" && extra != nil {
		name, _, _ = strings.Cut(extra.Header.Get("User-Agent"), "/")
	}
	return fmt.Sprintf("%.40s", cmp.Or(strings.Join(strings.Fields(name), " "), "unknown"))
}

// protocolError is for a failure outside a tool.
func (s *Server) protocolError(ctx context.Context, err error) error {
	e := fault.Explain(ctx, s.Log, err)
	code := int64(jsonrpc.CodeInvalidParams)
	if e.Cause != nil || e.Code == fault.Unavailable {
		code = jsonrpc.CodeInternalError
	}
	return &jsonrpc.Error{Code: code, Message: e.Detail, Data: wire.Encode(s.presenter(ctx).Problem(e))}
}
