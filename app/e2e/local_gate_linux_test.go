package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/hook"
	"sayso/app/upstream/upstreamtest"
)

// ownBrowser is a program for BROWSER that notes each link, and prints it as a careless one would.
type ownBrowser struct {
	t   *testing.T
	dir string
}

func newOwnBrowser(t *testing.T) ownBrowser {
	b := ownBrowser{t, t.TempDir()}
	script := "#!/bin/sh\necho \"$1\" >> " + filepath.Join(b.dir, "links") + "\necho \"$1\"\necho \"$1\" >&2\n"
	must(0, os.WriteFile(filepath.Join(b.dir, "browser"), []byte(script), 0o700)) //nolint:gosec // it is to be run
	return b
}

func (b ownBrowser) variable() string { return "BROWSER=" + filepath.Join(b.dir, "browser") }

// link returns the nth that it was given, from 1.
func (b ownBrowser) link(n int) string {
	b.t.Helper()
	var links []string
	eventually(b.t, func() error {
		text, err := os.ReadFile(filepath.Join(b.dir, "links"))
		links = strings.Fields(string(text))
		return errors.Join(err, wantCount(len(links), n))
	})
	return links[n-1]
}

const removeBuild = `{"cwd":"/home/ava/shop","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"rm -r build"}}`

func (in *installation) startHook(args ...string) *process {
	cmd := in.command(append([]string{"hook", "--client", "claude"}, args...)...)
	cmd.Stdin = strings.NewReader(removeBuild)
	return startCommand(in.t, cmd)
}

func TestAHookWithNoSetUpOpensThePageAndOutlastsItsLastWord(t *testing.T) {
	t.Parallel()
	browser := newOwnBrowser(t)
	held := install(t, browser.variable()).startHook("--to", "Ava")
	p := open(t, browser.link(1))
	p.see("claude: run Bash?", "goes to claude", "/home/ava/shop")
	p.tap("Approve")
	p.tap("Send")
	p.see("You approved")
	if code := held.wait(); code != 0 || strings.Contains(held.Stdout.String()+held.Stderr.String(), "/r/") {
		t.Errorf("it ended with %d, or showed the agent the link", code)
	}
	wantIn(t, held.Stdout.String(), `"permissionDecision":"allow"`)
}

func TestAskOutlastsThePageThatThanksThePerson(t *testing.T) {
	t.Parallel()
	asking := install(t).start("ask", "Where?", "--wait")
	p := open(t, asking.logged(anyLink)[0])
	p.fill("Your answer", "Here")
	p.tap("Send")
	p.see("Thank you")
	asking.wantEnd(0, "complete")
}

func TestAHookWhoseBrowserDoesNotOpenBlocks(t *testing.T) {
	t.Parallel()
	held := install(t, "BROWSER=/no/such/browser").startHook("--to", "Ava")
	if code := held.wait(); code != hook.ExitBlock || strings.Contains(held.Stderr.String(), "/r/") {
		t.Errorf("it ended with %d, or showed the agent the link", code)
	}
	wantIn(t, held.Stderr.String(), "no browser opened", "BROWSER")
}

func TestPrintedSettingsBlockACallWhoseHookIsMissing(t *testing.T) {
	t.Parallel()
	in := install(t)
	moved := filepath.Join(t.TempDir(), "Ava's tools", "sayso")
	must(0, os.Mkdir(filepath.Dir(moved), 0o700))
	must(0, os.WriteFile(moved, must(os.ReadFile(in.binary)), 0o700)) //nolint:gosec // it is to be run
	in.binary = moved
	var printed []byte
	eventually(t, func() (err error) { // a process that another test is starting may have the file open for a moment
		printed, err = in.command("hook", "--client", "claude", "--to", "O'Hara, $USER", "--allow", "Ba*,Read", "--print-config").Output()
		return err
	})
	line := decode[hook.Settings](t, printed).Hooks["PreToolUse"][0].Hooks[0].Command
	run := func() *process {
		shell := exec.CommandContext(t.Context(), "sh", "-c", line)
		shell.Env, shell.Stdin = in.env, strings.NewReader(removeBuild)
		return startCommand(t, shell)
	}
	if allowed := run(); allowed.wait() != 0 || allowed.Stdout.String() != "" {
		t.Errorf("%s did not allow the call in silence", line)
	}
	must(0, os.Remove(moved))
	if missing := run(); missing.wait() != hook.ExitBlock || missing.Stderr.String() == "" {
		t.Errorf("%s did not block the call", line)
	}
}

func TestAGateOnStdioWithNoSetUp(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{"2025-06-18", "2026-07-28"} {
		browser, shop := newOwnBrowser(t), upstreamtest.New(t)
		gate := install(t, browser.variable()).command(append([]string{"gate", "--to", "Ava", "--allow", "list_*", "--deny", "drop_*"}, shop.Flags()...)...)
		client := sdk.NewClient(&sdk.Implementation{Name: "e2e", Version: "1"}, nil)
		session := must(client.Connect(t.Context(), &sdk.CommandTransport{Command: gate}, &sdk.ClientSessionOptions{ProtocolVersion: protocol}))
		use := func(tool, arguments string) string {
			return string(must(json.Marshal(must(session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})))))
		}
		wantIn(t, use("list_orders", "{}")+use("drop_table", "{}"), "done", "rules forbid")
		result := make(chan string, 1)
		go func() { result <- use("refund", `{"amount":120}`) }()
		p := open(t, browser.link(1))
		p.fill("Amount", "80")
		p.tap("Approve")
		p.tap("Send")
		p.see("You approved")
		wantIn(t, <-result, `"refunded":true`, "The approver changed the arguments")
		if calls := strings.Join(shop.Calls(), "; "); calls != `list_orders {}; refund {"amount":80}` {
			t.Errorf("the upstream got %s", calls)
		}
		if err := session.Close(); err != nil {
			t.Errorf("it did not end cleanly with its input: %v", err)
		}
	}
}
