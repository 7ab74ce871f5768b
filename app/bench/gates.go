package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Each gate has a condition, so that the figures include one.
const gateSettings = `
gates:
  command: {keys: [bench], approvers: [kim@example.org], command: [%[1]q], env: {%[2]s: stdio}, rules: &rules [{tools: [look], when: "args.rows <= 50", then: allow}]}
  url: {keys: [bench], approvers: [kim@example.org], url: "http://%[3]s", rules: *rules}
smtp: {host: 127.0.0.1, port: %[4]d, tls: none, from: ask@example.org}
`

func toolCall(tool string, rows int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":{"table":"orders","rows":%d}}}`, tool, rows)
}

func mcpCall(path, key, message string) call {
	return newCall(http.StatusOK, http.MethodPost, path, message, sendsJSON, "Accept: application/json, text/event-stream", "Authorization: Bearer "+key)
}

// gateRun is a server with a gate in front of each kind of upstream.
type gateRun struct {
	*bench
	server   *sayso
	self     string
	upstream *process // the one on HTTP
	inbox    *inbox
}

func (b *bench) gates(ctx context.Context) (err error) {
	g := &gateRun{bench: b}
	g.self, err = os.Executable()
	if err != nil {
		return err
	}
	g.upstream, err = listening(g.upstreamCommand(ctx, "http"), filepath.Join(b.dir, "upstream.log"))
	if err != nil {
		return err
	}
	defer g.upstream.stop()
	g.inbox, err = startInbox(ctx)
	if err != nil {
		return err
	}
	defer g.inbox.server.Close()
	file := filepath.Join(b.dir, "gates.yaml")
	if err := os.WriteFile(file, fmt.Appendf(nil, gateSettings, g.self, upstreamVariable, g.upstream.address, g.inbox.port), 0o600); err != nil {
		return err
	}
	g.server, err = b.startBinary(ctx, b.binary, "SAYSO_CONFIG="+file)
	if err != nil {
		return err
	}
	defer g.server.close()
	b.heading("Call", "Median", "p99", "Directly", "Target")
	return errors.Join(g.beforeCommand(ctx), g.beforeURL(), g.hook(ctx), g.approved())
}

func (g *gateRun) upstreamCommand(ctx context.Context, transport string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, g.self)
	cmd.Env = []string{upstreamVariable + "=" + transport}
	return cmd
}

// inTurns times each step in turn, again and again, so that all meet the same machine.
func (g *gateRun) inTurns(steps ...func() (time.Duration, error)) ([]result, error) {
	results := make([]result, len(steps))
	for began := time.Now(); results[0].times == nil || time.Since(began) < g.each; {
		for i, step := range steps {
			took, err := step()
			if err != nil {
				return nil, err
			}
			results[i].times = append(results[i].times, took)
		}
	}
	for _, r := range results {
		slices.Sort(r.times)
	}
	return results, nil
}

var toolBegan = regexp.MustCompile(`began (\d+)`)

// timed is a step whose reply must be the tool's own.
func timed(call func() ([]byte, error)) func() (time.Duration, error) {
	return func() (time.Duration, error) {
		began := time.Now()
		reply, err := call()
		took := time.Since(began)
		if err == nil && !toolBegan.Match(reply) {
			err = fmt.Errorf("the tool did not run: %.300s", reply)
		}
		return took, err
	}
}

func over(c *connection, to call) func() ([]byte, error) {
	return func() ([]byte, error) {
		var reply bytes.Buffer
		err := c.do(to, &reply)
		return reply.Bytes(), err
	}
}

func (g *gateRun) compareWith(name, gate string, direct func() ([]byte, error)) error {
	agent, err := dial(g.server.address)
	if err != nil {
		return err
	}
	defer agent.Close()
	results, err := g.inTurns(timed(over(agent, mcpCall("/gates/"+gate+"/mcp", g.server.key, toolCall("look", 10)))), timed(direct))
	if err != nil {
		return err
	}
	gated, plain := results[0].quantile(0.5), results[1].quantile(0.5)
	g.row(name, brief(gated), brief(results[0].quantile(0.99)), brief(plain), against("adds under 1ms", gated-plain < time.Millisecond))
	return nil
}

func (g *gateRun) beforeCommand(ctx context.Context) error {
	cmd := g.upstreamCommand(ctx, "stdio")
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := cmp.Or(inputErr, outputErr, cmd.Start()); err != nil {
		return err
	}
	defer func() { _, _ = input.Close(), cmd.Wait() }() // it ends with its input
	replies := bufio.NewReader(output)
	exchange := func(line string) ([]byte, error) {
		if _, err := io.WriteString(input, line+"\n"); err != nil {
			return nil, err
		}
		return replies.ReadBytes('\n')
	}
	if _, err := exchange(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}`); err != nil {
		return err
	}
	return g.compareWith("Allowed, through the gateway to a command", "command", func() ([]byte, error) { return exchange(toolCall("look", 10)) })
}

func (g *gateRun) beforeURL() error {
	direct, err := dial(g.upstream.address)
	if err != nil {
		return err
	}
	defer direct.Close()
	return g.compareWith("Allowed, through the gateway to a URL", "url", over(direct, mcpCall("/", "none", toolCall("look", 10))))
}

func (g *gateRun) hook(ctx context.Context) error {
	results, err := g.inTurns(func() (time.Duration, error) {
		cmd := g.server.command(ctx, "hook", "--client", "claude", "--url", "http://"+g.server.address, "--gate", "url")
		cmd.Env = append(cmd.Env, "SAYSO_API_KEY="+g.server.key)
		cmd.Stdin = strings.NewReader(`{"hook_event_name":"PreToolUse","cwd":"/","tool_name":"look","tool_input":{"rows":10}}`)
		began := time.Now()
		said, err := cmd.CombinedOutput()
		if len(said) > 0 {
			err = fmt.Errorf("the hook did not allow the call: %s", said)
		}
		return time.Since(began), err
	})
	if err != nil {
		return err
	}
	median := results[0].quantile(0.5)
	g.row("Allowed, by the hook as a whole process", brief(median), brief(results[0].quantile(0.99)), "", against("50ms", median < 50*time.Millisecond))
	return nil
}

// approved times from the sending of a decision, so the figure has both commits: the decision's, and that of the call as running.
func (g *gateRun) approved() error {
	agent, agentErr := dial(g.server.address)
	person, personErr := dial(g.server.address)
	if err := cmp.Or(agentErr, personErr); err != nil {
		return err
	}
	defer agent.Close()
	defer person.Close()
	calls := 0
	results, err := g.inTurns(func() (time.Duration, error) {
		calls++
		if _, err := agent.Write(mcpCall("/gates/command/mcp", g.server.key, toolCall("change", calls)).request); err != nil {
			return 0, err
		}
		var link string
		select {
		case link = <-g.inbox.links:
		case <-time.After(time.Minute):
			return 0, errors.New("no mail came")
		}
		var reply bytes.Buffer
		decided := time.Now()
		err := cmp.Or(person.do(newCall(http.StatusCreated, http.MethodPost, link, `{"decision":"approved"}`, sendsJSON), io.Discard), agent.receive(http.StatusOK, &reply))
		found := toolBegan.FindSubmatch(reply.Bytes())
		if found == nil {
			return 0, cmp.Or(err, fmt.Errorf("the tool did not run: %.300s", &reply))
		}
		began, _ := strconv.ParseInt(string(found[1]), 10, 64) // it is digits
		return time.Unix(0, began).Sub(decided), err
	})
	if err != nil {
		return err
	}
	median := results[0].quantile(0.5)
	g.row("Held, from the decision until the tool begins", brief(median), brief(results[0].quantile(0.99)), "", against("100ms", median < 100*time.Millisecond))
	return nil
}
