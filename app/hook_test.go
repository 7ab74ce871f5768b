package app_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"sayso/app/cli"
	"sayso/app/wire"
)

const hookRules = `approvers: [kim@example.com], rules: [{tools: [Read], then: allow}, {tools: [WebFetch], then: deny}]`

func hookInput(client, tool, input string) string {
	event := map[string]string{"claude": "PreToolUse", "codex": "PreToolUse", "gemini": "BeforeTool"}[client]
	return fmt.Sprintf(`{"session_id":"s","cwd":"/home/ava/shop","hook_event_name":%q,"tool_name":%q,"tool_input":%s,"tool_use_id":"always the same"}`, event, tool, input)
}

// hook runs one at the gate, and returns what it printed.
func (g gated) hook(client, input string) string {
	g.t.Helper()
	sh := g.shell("SAYSO_API_KEY=" + g.key.Key)
	sh.stdin = input
	stdout, stderr := sh.exits(0, "hook", "--client", client, "--url", g.url, "--gate", "shop")
	return stdout + stderr
}

func TestAHookAnswersEachClientInItsOwnFormat(t *testing.T) {
	const declined = `"Sayso: Nothing ran: an approver declined this call. The approver's comment: \"No.\". Do not repeat it. ` +
		`Do not try to get the same effect in another way. Tell your user."`
	const preToolUse = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":`
	for client, want := range map[string]struct{ shell, denial, approval string }{
		"claude": {"Bash", preToolUse + `"deny","permissionDecisionReason":` + declined + "}}\n", preToolUse + `"allow"`},
		"codex":  {"Bash", preToolUse + `"deny","permissionDecisionReason":` + declined + "}}\n", ""},
		"gemini": {"run_shell_command", `{"decision":"deny","reason":` + declined + "}\n", ""},
	} {
		g := startGate(t, hookRules)
		equal(t, g.hook(client, hookInput(client, "Read", `{"file_path":"a"}`)), "")
		contains(t, g.hook(client, hookInput(client, "WebFetch", "{}")), `"deny"`)

		remove := hookInput(client, want.shell, `{"command":"rm -r build","description":"Tidy up"}`)
		held := background(func() string { return g.hook(client, remove) })
		g.visit(g.link(kim, 1)).says("Tidy up", "/home/ava/shop", must(os.Hostname())(t))
		g.decide(1, approve)
		approval := held()
		if !strings.HasPrefix(approval, want.approval) || want.approval == "" && approval != "" {
			t.Fatalf("%s was told %s", client, approval)
		}

		held = background(func() string { return g.hook(client, remove) })
		g.decide(2, `{"decision":"declined","comment":"No."}`)
		equal(t, held(), want.denial)
	}
}

func TestCodexIsToldOfAnApproversComment(t *testing.T) {
	g := startGate(t, hookRules)
	held := background(func() string { return g.hook("codex", hookInput("codex", "Bash", `{"command":"make"}`)) })
	g.decide(1, `{"decision":"approved","comment":"Only once."}`)
	equal(t, held(), `{"hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":"Sayso: This call was approved. The approver's comment: \"Only once.\"."}}`+"\n")
}

func TestAHookBlocksBeforeItsTimeoutAndARetryJoinsTheQuestion(t *testing.T) {
	g := startGate(t, hookRules)
	g.call(wire.GatePending, "Bash", `{"command":"rm -r build"}`, fmt.Sprintf(`"context":{"folder":"/home/ava/shop","host":%q,"client":"codex"}`, must(os.Hostname())(t)))
	input := hookInput("codex", "Bash", `{"command":"rm -r build","description":"Tidy up"}`)
	var out, errs bytes.Buffer
	code := cli.Run(t.Context(), cli.Process{
		Args: []string{"hook", "--client", "codex", "--url", g.url, "--gate", "shop", "--timeout", "1s"}, Env: []string{"SAYSO_API_KEY=" + g.key.Key},
		Stdin: strings.NewReader(input), Stdout: &out, Stderr: &errs,
	})
	equal(t, code, 2) // the server's clock stands still, so it is as if that hung
	contains(t, errs.String(), "Nothing ran")

	g.decide(1, approve)
	held := background(func() string { return g.hook("codex", strings.Replace(input, "/home/ava/shop", "/", 1)) })
	g.decide(2, decline)
	contains(t, held(), `"deny"`)
	equal(t, g.hook("codex", strings.Replace(input, "Tidy up", "Clean", 1)), "")
}

func TestAHookWaitsThroughARestart(t *testing.T) {
	g := startGate(t, hookRules)
	sh := g.shell("SAYSO_API_KEY=" + g.key.Key)
	sh.stdin = hookInput("codex", "Bash", `{"command":"rm -r build"}`)
	args := []string{"hook", "--client", "codex", "--url", g.url, "--gate", "shop"}
	held := background(func() string { return sh.prints(args...) })
	g.eventually("the mail's record", func() bool { return strings.Contains(g.outcomes(), "waiting") && len(g.mail.To(kim)) > 0 })
	g.waiters(1)
	g.restartWith(hookRules)
	g.decide(1, approve)
	equal(t, held(), "")
}

type panickyReader struct{}

func (panickyReader) Read([]byte) (int, error) { panic("a bug") }

func TestEveryFailureOfAHookBlocks(t *testing.T) {
	g := startGate(t, hookRules)
	read := hookInput("claude", "Read", `{"file_path":"a"}`)
	blocks := func(cause string, stdin io.Reader, key string, args string) {
		t.Helper()
		var out, errs bytes.Buffer
		process := cli.Process{Args: strings.Fields(args), Env: []string{"SAYSO_API_KEY=" + key, "SAYSO_CONFIG=/no/such/file"}, Stdin: stdin, Stdout: &out, Stderr: &errs}
		equal(t, fmt.Sprint(cli.Run(t.Context(), process), " ", &out), "2 ")
		contains(t, errs.String(), "Nothing ran")
		contains(t, errs.String(), cause)
	}
	sound := "hook --client claude --gate shop --url " + g.url
	for args, cause := range map[string]string{
		sound + " --timeot 5m": "unknown flag", "--verbose " + sound: "", sound + " extra": "usage", sound + " --timeout soon": "--timeout",
		sound + " --timeout 30d": "--timeout", sound + " --client cursor": "--client", sound + " --client gemini": "BeforeTool", "hook": "--client",
		sound + " --gate till": "no gate named", sound + " --to Kim": "in place of", "hook --client claude": "--url", sound + " --key-file /no/such/key": "--key-file",
		"hook --client claude --to Kim": "config file",
	} {
		blocks(cause, strings.NewReader(read), g.key.Key, args)
	}
	for input, cause := range map[string]string{
		"": "empty", "{": "not valid JSON", "[]": "event", strings.Replace(read, "PreToolUse", "PostToolUse", 1): "PostToolUse",
		`{"hook_event_name":"PreToolUse","tool_name":"Read"}`: "tool_input", hookInput("claude", "", "{}"): "tool's name",
		hookInput("claude", "Read", `{"a":1,"a":2}`): "duplicate", hookInput("claude", "Read", `{"a":1,"A":2}`): "case",
		hookInput("claude", "Write", `{"content":"`+strings.Repeat("a", 1_000_001)+`"}`): "1 MB",
	} {
		blocks(cause, strings.NewReader(input), g.key.Key, sound)
	}
	blocks("SAYSO_API_KEY", strings.NewReader(read), "", sound)
	blocks("unknown", strings.NewReader(read), "sayso_wrong", sound)
	blocks("a bug", panickyReader{}, g.key.Key, sound)
	blocks("timeout", iotest.ErrReader(iotest.ErrTimeout), g.key.Key, sound)
	silent, unused := io.Pipe()
	defer unused.Close()
	blocks("within 1s", silent, g.key.Key, sound+" --timeout 1s")

	for _, body := range []string{"<html>", "{}", `{"decision":"allow"}`} {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }))
		blocks("not as Sayso does", strings.NewReader(read), g.key.Key, sound+" --url "+proxy.URL)
		proxy.Close()
		blocks("Cannot reach", strings.NewReader(read), g.key.Key, sound+" --url "+proxy.URL)
	}
}

func TestAnInterruptedHookBlocks(t *testing.T) {
	g := startGate(t, hookRules)
	ctx, interrupt := context.WithCancel(t.Context())
	file := filepath.Join(t.TempDir(), "key")
	must(0, os.WriteFile(file, []byte("\ufeff"+g.key.Key+"\r\n"), 0o600))(t)
	held := background(func() int {
		return cli.Run(ctx, cli.Process{
			Args: []string{"hook", "--client", "claude", "--url", g.url, "--gate", "shop", "--key-file", file}, Stdin: strings.NewReader(hookInput("claude", "Bash", "{}")),
			Stdout: io.Discard, Stderr: io.Discard,
		})
	})
	g.link(kim, 1)
	interrupt()
	equal(t, held(), 2)
}
