package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// proxyTo returns the gateway's address on a proxy.
func (s shopGate) proxyTo(meddle meddler) string {
	front := httptest.NewUnstartedServer(nil)
	startProxy(s.t, front, s.Listen, meddle)
	return front.URL + "/gates/shop/mcp"
}

func wantScenarioToPass(t *testing.T, url, scenario string, flags ...string) {
	t.Helper()
	const suite = "@modelcontextprotocol/conformance"
	args := append([]string{"node_modules/" + suite + "/dist/index.js", "server", "--url", url, "--scenario", scenario}, flags...)
	out, err := nodeCommand(t, suite, args...).CombinedOutput()
	passed := regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed, 0 warnings`).Find(out)
	if err != nil || passed == nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Logf("%s", passed)
}

// conformanceServer builds the Go SDK's, which has the tools that the scenarios call.
func conformanceServer(t *testing.T) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "conformance.exe")
	out, err := exec.CommandContext(t.Context(), "go", "build", "-o", path, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server").CombinedOutput()
	if err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return []string{path}
}

// These are the scenarios about what a gate answers itself. What it passes on is compared with the reference servers.
func TestTheOfficialConformanceScenariosPassAtAGate(t *testing.T) {
	t.Parallel()
	s := serveShopGate(t, commandSetting(conformanceServer(t))+allowEveryTool)
	url := s.proxyTo(s.withKey)
	for protocol, scenarios := range map[string][]string{
		handshakeProtocol: {"server-initialize", "server-session-lifecycle"},
		statelessProtocol: {"server-stateless", "dns-rebinding-protection", "http-header-validation", "http-custom-header-server-validation", "caching"},
	} {
		for _, scenario := range scenarios {
			t.Run(protocol+"/"+scenario, func(t *testing.T) { wantScenarioToPass(t, url, scenario, "--spec-version", protocol) })
		}
	}
}

// serveTaskTools returns the URL of a server with the tools that the scenarios on tasks call.
func serveTaskTools(t *testing.T) string {
	tools := mcp.NewServer(&mcp.Implementation{Name: "jobs", Version: "1"}, nil)
	add := func(name string, result mcp.CallToolResult, err error) {
		tool := &mcp.Tool{Name: name, InputSchema: map[string]string{"type": "object"}}
		tools.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return &result, err })
	}
	mcp.AddTool(tools, &mcp.Tool{Name: "greet"}, func(_ context.Context, _ *mcp.CallToolRequest, args map[string]string) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Hello, " + args["name"] + "!"}}}, nil, nil
	})
	content := []mcp.Content{&mcp.TextContent{Text: "It has ended."}}
	add("slow_compute", mcp.CallToolResult{Content: content}, nil)
	add("failing_job", mcp.CallToolResult{Content: content, IsError: true}, nil)
	add("protocol_error_job", mcp.CallToolResult{}, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "It broke."})
	upstream := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(upstream.Close)
	return upstream.URL
}

// approveOncePolled has Kim approve when a client has looked at its task. A call that was approved sooner would not become one.
func (s shopGate) approveOncePolled() meddler {
	var approved sync.Map // by link
	return func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		s.withKey(w, r, pass)
		if r.Header.Get("Mcp-Method") != "tasks/get" {
			return
		}
		for _, mail := range s.smtp.To("kim@acme.example") {
			if _, done := approved.LoadOrStore(mail.Link(), true); done {
				continue
			}
			reply, err := http.Post(mail.Link(), "application/json", strings.NewReader(`{"decision":"approved"}`))
			if err == nil { // otherwise the scenario fails, or has ended
				_ = reply.Body.Close()
			}
		}
	}
}

func TestAHeldCallPassesTheOfficialScenariosOnTasks(t *testing.T) {
	t.Parallel()
	for _, scenario := range []string{"tasks-lifecycle", "tasks-wire-fields", "tasks-request-headers"} {
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			s := serveShopGate(t, fmt.Sprintf("url: %q, rules: [{tools: [greet], then: allow}]", serveTaskTools(t)))
			wantScenarioToPass(t, s.proxyTo(s.approveOncePolled()), scenario)
		})
	}
}
