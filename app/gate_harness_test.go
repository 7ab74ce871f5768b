package app_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/gate"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

const (
	fay = "fay@example.com"
	flo = "flo@example.com"

	// shopRules ask Kim about most calls, and Fay and Flo about a large refund.
	shopRules = `approvers: [kim@example.com], rules: [
		{tools: [list_*], then: allow},
		{tools: [refund], when: "args.amount <= 50", then: allow},
		{tools: [refund], when: "args.amount > 5000", then: ask, approvers: [group:finance], policy: 2},
		{tools: [drop_*], then: deny}]`
	allowAll = `rules: [{tools: ["*"], then: allow}]`
)

// gated is a site with mail and the gate "shop", which the site's key may call.
type gated struct {
	*site
	mail *mailtest.Server
	file string
}

// startGate takes the gate's settings but for its keys, as the members of a YAML mapping in braces.
func startGate(t testing.TB, settings string, env ...string) gated {
	t.Helper()
	g := gated{mail: mailtest.Start(t, mailtest.Options{}), file: filepath.Join(t.TempDir(), "config.yaml")}
	writeGate(t, g.file, settings)
	g.site = start(t, append(append(g.mail.Env(), "SAYSO_CONFIG="+g.file), env...)...)
	return g
}

func writeGate(t testing.TB, file, settings string) {
	t.Helper()
	text := fmt.Sprintf("groups: {finance: [%s, %s]}\ngates: {shop: {keys: [bot, Other], %s}}\n", fay, flo, strings.ReplaceAll(settings, "\t", " "))
	must(0, os.WriteFile(file, []byte(text), 0o600))(t)
}

// restartWith starts the server again, with other settings for the gate.
func (g gated) restartWith(settings string) {
	g.t.Helper()
	writeGate(g.t, g.file, settings)
	g.restartWithFile()
}

// restartWithFile starts the server again, with the config file as it is now.
func (g gated) restartWithFile() {
	g.t.Helper()
	g.stop()
	g.configure(append(g.mail.Env(), "SAYSO_CONFIG="+g.file)...)
	g.serve()
}

// tryCall posts to the REST door. more is further members of the body.
func (g gated) tryCall(tool, arguments string, more ...string) reply {
	g.t.Helper()
	members := append([]string{fmt.Sprintf(`"tool":%q,"arguments":%s`, tool, arguments)}, more...)
	return g.api("POST", "/v1/gates/shop/calls", "{"+strings.Join(members, ",")+"}")
}

// call checks the decision on a call through the REST door.
func (g gated) call(want wire.GateDecision, tool, arguments string, more ...string) wire.GateReply {
	g.t.Helper()
	r := g.tryCall(tool, arguments, more...).is(200)
	out := decode[wire.GateReply](r)
	if out.Decision != want {
		g.t.Fatalf("%s %s: want %s, got %s", tool, arguments, want, r.body)
	}
	return out
}

// link returns that in someone's nth mail, from 1, once it has come.
func (g gated) link(address string, nth int) string {
	g.t.Helper()
	g.eventually("a mail to "+address, func() bool { return len(g.mail.To(address)) >= nth })
	return g.mail.To(address)[nth-1].Link()
}

// decide answers Kim's nth question.
func (g gated) decide(nth int, body string) {
	g.t.Helper()
	g.answer(g.link(kim, nth), body).is(201)
}

// outcomes returns those of the gate's held calls as an admin sees them, the newest first.
func (g gated) outcomes() string {
	g.t.Helper()
	var outcomes []string
	for _, call := range must(g.Gates.Activity(g.t.Context(), operator, must(gate.CompileAll(g.config.Gates))(g.t)))(g.t)[0].Calls {
		outcomes = append(outcomes, string(call.Outcome))
	}
	return strings.Join(outcomes, " ")
}

// gateClient is a real MCP client at a gateway.
type gateClient struct {
	t testing.TB
	*sdk.ClientSession
}

func (g gated) client(protocol string, options *sdk.ClientOptions) gateClient {
	g.t.Helper()
	transport := &sdk.StreamableClientTransport{Endpoint: g.url + "/gates/shop/mcp", HTTPClient: &http.Client{Transport: bearer(g.key.Key)}, MaxRetries: -1}
	return connectTo(g.t, transport, protocol, options)
}

func connectTo(t testing.TB, transport sdk.Transport, protocol string, options *sdk.ClientOptions) gateClient {
	t.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, options)
	session := must(client.Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: protocol}))(t)
	t.Cleanup(func() { _ = session.Close() })
	equal(t, session.InitializeResult().ProtocolVersion, protocol)
	return gateClient{t, session}
}

// use calls a tool, and returns the texts of its result, after "error: " if it is one.
func (c gateClient) use(tool, arguments string) string {
	return textOfResult(c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(cmp.Or(arguments, "{}"))}))
}

func textOfResult(result *sdk.CallToolResult, err error) string {
	if err != nil {
		return "protocol error: " + err.Error()
	}
	var texts []string
	for _, content := range result.Content {
		texts = append(texts, content.(*sdk.TextContent).Text)
	}
	if result.IsError {
		return "error: " + strings.Join(texts, "\n")
	}
	return strings.Join(texts, "\n")
}
