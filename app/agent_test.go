package app_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
)

type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}

// way is how a client connects.
type way struct{ transport, protocol string }

const (
	newProtocol = "2026-07-28"
	oldProtocol = "2025-06-18"
)

func eachWay(t *testing.T, test func(*testing.T, way)) {
	for _, w := range []way{{"http", newProtocol}, {"http", oldProtocol}, {"stdio", newProtocol}, {"stdio", oldProtocol}} {
		t.Run(w.transport+" "+w.protocol, func(t *testing.T) { test(t, w) })
	}
}

// agent is a real MCP client. It holds every result to the size limit and to its tool's output schema.
type agent struct {
	t testing.TB
	*sdk.ClientSession
	outputs map[string]*jsonschema.Schema
	used    *use
}

type use struct{ calls, bytes int }

func (s *site) agent() agent { return s.agentBy(way{"http", newProtocol}, nil) }

func (s *site) agentBy(w way, options *sdk.ClientOptions) agent {
	s.t.Helper()
	var transport sdk.Transport = &sdk.StreamableClientTransport{Endpoint: s.url + "/mcp", HTTPClient: &http.Client{Transport: bearer(s.key.Key)}}
	if w.transport == "stdio" {
		transport = s.stdio()
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, options)
	session := must(client.Connect(s.t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: w.protocol}))(s.t)
	s.t.Cleanup(func() { _ = session.Close() })
	equal(s.t, session.InitializeResult().ProtocolVersion, w.protocol)
	a := agent{s.t, session, map[string]*jsonschema.Schema{}, &use{}}
	for _, tool := range must(session.ListTools(s.t.Context(), nil))(s.t).Tools {
		a.outputs[tool.Name] = must(jsonschema.CompileString("mem://output", string(must(json.Marshal(tool.OutputSchema))(s.t))))(s.t)
	}
	return a
}

// stdio serves one client on pipes, as the local key.
func (s *site) stdio() *sdk.IOTransport {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	done := background(func() error { return s.MCP().ServeStdio(context.Background(), identity.Local(), in, out) })
	s.t.Cleanup(func() {
		_, _ = toServer.Close(), out.Close()
		_ = done()
	})
	return &sdk.IOTransport{Reader: fromServer, Writer: toServer}
}

// call returns a tool's result as if it had come by REST: with 200, or its problem's status.
func (a agent) call(tool, arguments string, args ...any) reply {
	a.t.Helper()
	if len(args) > 0 {
		arguments = fmt.Sprintf(arguments, args...)
	}
	result := must(a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}))(a.t)
	if size := len(must(json.Marshal(result.StructuredContent))(a.t)); size > 10_000 {
		a.t.Fatalf("%s gave %d bytes", tool, size)
	}
	must(0, a.outputs[tool].Validate(result.StructuredContent))(a.t)
	r := reply{a.t, 200, http.Header{"Content-Type": {"application/problem+json"}}, result.Content[0].(*sdk.TextContent).Text}
	a.used.calls, a.used.bytes = a.used.calls+1, a.used.bytes+len(r.body)
	if result.IsError {
		r.status = decode[fault.Problem](r).Status
	} else {
		contains(a.t, r.body, `"next":"`)
	}
	return r
}

func (a agent) create(input string) wire.Created {
	a.t.Helper()
	return decode[wire.Created](a.call("createRequest", input).is(200))
}

// status calls getStatus with further members of its input.
func (a agent) status(c wire.Created, members string, args ...any) wire.Status {
	a.t.Helper()
	members = strings.TrimSuffix(fmt.Sprintf(`"requestId":%q,`, c.RequestID)+fmt.Sprintf(members, args...), ",")
	return decode[wire.Status](a.call("getStatus", "{"+members+"}").is(200))
}
