// Package hook speaks the formats in which coding agents ask a program whether a tool may run.
// Each of them runs the tool if that program fails in the wrong way, so a caller must end every failure with ExitBlock.
package hook

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sayso/app/wire"
	"sayso/render/jsontree"
)

// ExitBlock is the exit code at which every client blocks a call, provided that stderr says why.
const ExitBlock = 2

// Client is a coding agent.
type Client string

// The clients.
const (
	Claude Client = "claude"
	Codex  Client = "codex"
	Gemini Client = "gemini"
)

// The events at which a call can be blocked. Claude Code and Codex raise a permission request only where they would ask their own user.
const (
	preToolUse        = "PreToolUse"
	permissionRequest = "PermissionRequest"
	beforeTool        = "BeforeTool"
)

// ParseClient reads a client's name.
func ParseClient(name string) (Client, error) {
	client := Client(strings.ToLower(strings.TrimSpace(name)))
	if !slices.Contains([]Client{Claude, Codex, Gemini}, client) {
		return "", fmt.Errorf("use %s, %s or %s", Claude, Codex, Gemini)
	}
	return client, nil
}

func (c Client) events() []string {
	if c == Gemini {
		return []string{beforeTool}
	}
	return []string{preToolUse, permissionRequest}
}

// Patience is a little less than the time after which the client, unless it is told another, gives up on a hook and runs the tool.
func (c Client) Patience() time.Duration {
	if c == Gemini {
		return 50 * time.Second
	}
	return 9 * time.Minute
}

// Event is a client's question about one call.
type Event struct {
	client    Client
	name      string
	arguments *jsontree.Value
	// Call is what a gate is asked.
	Call wire.GateCallInput
}

// place is where a call would run. The same command in another folder is another call.
type place struct {
	Folder string `json:"folder,omitzero"`
	Host   string `json:"host,omitzero"`
	Client Client `json:"client"`
}

// Read parses what a client has sent to a hook on a host.
func (c Client) Read(input []byte, host string) (Event, error) {
	sent, malformed := jsontree.Parse(input)
	if malformed != nil {
		return Event{}, fmt.Errorf("the hook's input: %w", malformed)
	}
	e := Event{client: c, name: sent.Get("hook_event_name").Str(), arguments: sent.Get("tool_input")}
	if !slices.Contains(c.events(), e.name) {
		return Event{}, fmt.Errorf("with --client %s this hook is for the event %s, and it was given %.40q", c, c.events()[0], e.name)
	}
	if e.arguments == nil {
		return Event{}, errors.New("the hook's input has no tool_input, so nobody could be shown what would run")
	}
	if !e.arguments.Is(jsontree.Object) { // a tool that takes free text
		text := e.arguments
		e.arguments = jsontree.NewObject()
		e.arguments.Set("input", text)
	}
	e.Call = wire.GateCallInput{Tool: sent.Get("tool_name").Str(), Context: wire.Encode(place{sent.Get("cwd").Str(), host, c})}
	// A shell tool's description changes nothing that runs, and a model words it anew when it tries again.
	if (e.Call.Tool == "Bash" || e.Call.Tool == "run_shell_command") && e.arguments.Get("description").Is(jsontree.String) {
		e.Call.Reason = e.arguments.Delete("description").Str()
	}
	e.Call.Arguments = e.arguments.JSON()
	return e, nil
}

// Answer returns what the hook prints, which may be nothing. It allows only on a reply that spells that out, for these very arguments.
func (e Event) Answer(reply wire.GateReply) []byte {
	switch {
	case reply.Decision != wire.GateAllow:
		return e.deny("Sayso: " + reply.Next)
	case !jsontree.Stored(string(reply.Arguments)).Equal(e.arguments):
		return e.deny("Sayso: Nothing ran: the gate allowed other arguments than those of this call. Tell your user.")
	}
	return e.allow(reply)
}
