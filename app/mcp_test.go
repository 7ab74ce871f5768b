package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/fault"
	"sayso/app/wire"
)

type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}

// agent is a real MCP client over HTTP.
type agent struct {
	t testing.TB
	*sdk.ClientSession
}

func (s *site) agent() agent {
	s.t.Helper()
	transport := &sdk.StreamableClientTransport{Endpoint: s.url + "/mcp", HTTPClient: &http.Client{Transport: bearer(s.key.Key)}}
	session := must(sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(s.t.Context(), transport, nil))(s.t)
	s.t.Cleanup(func() { _ = session.Close() })
	return agent{s.t, session}
}

// call returns a tool's result as if it had come by REST: with 200, or its problem's status.
func (a agent) call(tool, arguments string, args ...any) reply {
	a.t.Helper()
	result := must(a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, args...))}))(a.t)
	r := reply{a.t, 200, http.Header{"Content-Type": {"application/problem+json"}}, string(must(json.Marshal(result.StructuredContent))(a.t))}
	if result.IsError {
		r.status = decode[fault.Problem](r).Status
	}
	return r
}

func TestEveryToolDoesItsJob(t *testing.T) {
	s := start(t)
	a := s.agent()
	const input = `{"title":"Ship","schema":"{\"properties\":{\"zip\":{\"type\":\"string\"},\"city\":{\"type\":\"string\"}}}"}`
	equal(t, decode[wire.Preview](a.call("previewRequest", input).is(200)).Outline, "Ship\n- Zip (text, optional)\n- City (text, optional)\n")
	c := decode[wire.Created](a.call("createRequest", input).is(200))
	equal(t, decode[wire.Status](a.call("updateRequest", `{"requestId":%q,"title":"Send"}`, c.RequestID).is(200)).Title, "Send")
	equal(t, len(decode[wire.Reminded](a.call("remind", `{"requestId":%q}`, c.RequestID).is(200)).Skipped), 1)
	equal(t, decode[wire.List](a.call("listRequests", `{"query":"send"}`).is(200)).Requests[0].RequestID, c.RequestID)

	status := background(func() reply { return a.call("getStatus", `{"requestId":%q,"wait":"30"}`, c.RequestID) })
	s.waiters(1)
	s.answer(c.Links[0].URL, `{"data":{"zip":"01234"}}`).is(201)
	equal(t, string(decode[wire.Status](status().is(200)).Responses[0].Data), `{"zip":"01234"}`)
	equal(t, decode[wire.Status](a.call("closeRequest", `{"requestId":%q}`, c.RequestID).is(200)).Status, "complete")
}

func TestAToolErrorIsTheProblemThatRESTGives(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a"}`)
	a := s.as(s.newKey("other", wire.KeyInput{})).agent()
	a.call("createRequest", `{"titel":"a"}`).fails(fault.UnknownField, "/titel", "/title")
	a.call("getStatus", `{}`).fails(fault.InvalidRequest, "/requestId")
	a.call("getStatus", `{"requestId":%q}`, c.RequestID).fails(fault.NotFound)
}
