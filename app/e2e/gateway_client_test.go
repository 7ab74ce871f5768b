package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	handshakeProtocol = "2025-06-18"
	statelessProtocol = "2026-07-28"
)

// mcpTarget is where the TypeScript client connects: a URL or a command.
type mcpTarget struct {
	URL     string   `json:"url,omitempty"`
	Key     string   `json:"key,omitempty"`
	Command []string `json:"command,omitempty"`
	Env     []string `json:"env,omitempty"`
}

func (s shopGate) target() mcpTarget { return mcpTarget{URL: s.gatewayURL(), Key: s.Key} }

// clientStep is one for testdata/gateway-client.js.
type clientStep struct {
	Do    string          `json:"do"`
	With  json.RawMessage `json:"with,omitempty"`
	Until string          `json:"until,omitempty"`
	// Shows is a part of what the client must get.
	Shows string `json:"shows,omitempty"`
}

func (s clientStep) String() string { return s.Do + " " + string(s.With) }

// typeScriptClient is the official one, on its way through some steps.
type typeScriptClient struct {
	*process
	steps []clientStep
}

func startTypeScriptClient(t *testing.T, target mcpTarget, protocol string, steps []clientStep) typeScriptClient {
	t.Helper()
	plan := must(json.Marshal(struct {
		mcpTarget
		Protocol string       `json:"protocol"`
		Steps    []clientStep `json:"steps"`
	}{target, protocol, steps}))
	cmd := nodeCommand(t, "@modelcontextprotocol/client", "--input-type=module", "-e", testdata("gateway-client.js"), string(plan))
	return typeScriptClient{startCommand(t, cmd), steps}
}

// awaitSteps returns a line of JSON for each of the first n steps, once they are done.
func (c typeScriptClient) awaitSteps(n int) []string {
	c.t.Helper()
	eventually(c.t, func() error { return wantCount(min(strings.Count(c.Stdout.String(), "\n"), n), n) })
	return strings.Split(c.Stdout.String(), "\n")[:n]
}

// finish returns a line for each step, and checks that each shows what it must.
func (c typeScriptClient) finish() []string {
	c.t.Helper()
	lines := c.awaitSteps(len(c.steps))
	if code := c.wait(); code != 0 {
		c.t.Fatalf("exit code %d", code)
	}
	for i, step := range c.steps {
		wantIn(c.t, lines[i], step.Shows)
	}
	return lines
}

// referenceServer returns the command for one of MCP's own, such as "filesystem".
func referenceServer(t *testing.T, name string, nodeFlags ...string) []string {
	t.Helper()
	npmPackage := "@modelcontextprotocol/server-" + name
	script := must(filepath.Abs(projectRoot + "/.ci/node_modules/" + npmPackage + "/dist/index.js"))
	args := nodeCommand(t, npmPackage, append(nodeFlags, script)...).Args
	args[0] = must(exec.LookPath("node"))
	return args
}

func everythingServer(t *testing.T) []string {
	t.Helper()
	return referenceServer(t, "everything", "--import", must(filepath.Abs("testdata/everything-setup.js")))
}

// commandSetting is a gate's, with a comma after it.
func commandSetting(command []string) string {
	return fmt.Sprintf("command: %s, ", must(json.Marshal(command)))
}
