package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/upstream/upstreamtest"
	"sayso/app/wire"
)

// gatedOffice has the gate "laptops" for hooks, and the gate "shop" in front of an upstream. Both ask Kim.
func gatedOffice(t *testing.T) office {
	t.Helper()
	settings := fmt.Sprintf(`gates:
  shop: {keys: [Travel desk], approvers: [kim@acme.example], %s, rules: [
    {tools: [list_*, describe_*], then: allow}, {tools: [refund], when: "args.amount <= 50", then: allow}, {tools: [drop_*], then: deny}]}
  laptops: {keys: [Travel desk], approvers: [kim@acme.example]}
  idle: {keys: [nobody], approvers: [kim@acme.example]}
`, upstreamtest.New(t).Command())
	file := filepath.Join(t.TempDir(), "config.yaml")
	must(0, os.WriteFile(file, []byte(settings), 0o600))
	return newOffice(t, "SAYSO_CONFIG="+file)
}

// holdAtHook runs sayso hook on what a client sends it in the folder /home/ava/src/shop.
func (o office) holdAtHook(client, tool, input string) *process {
	cmd := o.in.command("hook", "--client", client, "--url", o.URL, "--gate", "laptops")
	cmd.Env = append([]string{"SAYSO_API_KEY=" + o.Key}, cmd.Env...)
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"s1","transcript_path":"/home/ava/t.jsonl","cwd":"/home/ava/src/shop","permission_mode":"default",
		"hook_event_name":"PreToolUse","tool_name":%q,"tool_input":%s,"tool_use_id":"toolu_1"}`, tool, input))
	return startCommand(o.t, cmd)
}

// holdAtGateway calls one of the shop's tools. The channel is closed once the call has its result.
func (o office) holdAtGateway(tool, arguments string) <-chan struct{} {
	transport := &mcp.StreamableClientTransport{Endpoint: o.URL + "/gates/shop/mcp", HTTPClient: &http.Client{Transport: bearer(o.Key)}, MaxRetries: -1}
	session := must(mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(o.t.Context(), transport, nil))
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer session.Close()
		_, _ = session.CallTool(o.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: decode[map[string]any](o.t, []byte(arguments))}) // the pages tell the outcome
	}()
	return done
}

// examineCall checks an approver's page on two phones.
func (p *tab) examineCall(name string) {
	p.t.Helper()
	p.wantDetailsInView()
	p.photograph("call-" + name + "-390-light")
	p.useScheme(true)
	p.photograph("call-" + name + "-390-dark")
	p.examine("call-" + name + "-320")
	p.wantDetailsInView()
}

func (p *tab) approveCall() {
	p.t.Helper()
	p.tap("Approve")
	p.tap("Send")
	p.see("You approved")
}

func TestAHooksCallCanBeJudgedOnAPhone(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, client, tool, input, shown string }{
		{"command", "claude", "Bash", `{"command":"rm -rf build/ && git push --force origin main","description":"Clean up and publish"}`, "Clean up and publish"},
		{"edit", "claude", "Edit", `{"file_path":"/home/ava/src/shop/billing/refund.go","old_string":"\tif amount > limit {\n\t\treturn errTooLarge\n\t}",
			"new_string":"\tif amount > 2*limit {\n\t\treturn errTooLarge\n\t}","replace_all":false}`, "1 line removed · 1 line added"},
		{"write", "claude", "Write", `{"file_path":"/home/ava/src/shop/deploy.sh","content":"#!/bin/sh\nset -eu\n\nrsync -a --delete build/ deploy@shop.example:/srv/shop/\n"}`, "set -eu"},
		{"patch", "codex", "apply_patch", `{"command":"*** Begin Patch\n*** Update File: billing/refund.go\n@@ func refund(\n-\tif amount > limit {\n+\tif amount > 2*limit {\n` +
			` \t\treturn errTooLarge\n*** Delete File: billing/refund_test.go\n*** End Patch\n"}`, "1 line removed · 1 line added"},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := gatedOffice(t)
			hook := o.holdAtHook(c.client, c.tool, c.input)
			p := open(t, awaitMail(t, o.smtp, 1).Link())
			p.see("Where it would run", "/home/ava/src/shop", must(os.Hostname()), "Arguments", c.shown)
			p.miss("If a shell runs this")
			p.miss("Edit the arguments")
			p.examineCall(c.name)
			p.approveCall()
			if code := hook.wait(); code != 0 || strings.Contains(hook.Stdout.String(), "deny") {
				t.Errorf("the hook ended with %d: %s", code, &hook.Stdout)
			}
		})
	}
}

func TestAGatewaysCallIsEditedOnAPhoneAndShowsInTheDashboard(t *testing.T) {
	t.Parallel()
	o := gatedOffice(t)
	refunded := o.holdAtGateway("refund", `{"order":4821,"amount":120,"note":"It arrived broken."}`)
	p := open(t, awaitMail(t, o.smtp, 1).Link())
	p.see("Pays an order back.", "Edit the arguments, if needed")
	p.examineCall("gateway")
	p.fill("Amount", "80")
	p.fill("Note", "It arrived broken. ")
	p.approveCall()
	p.see(`"It arrived broken. "`)
	p.photograph("call-edited")
	<-refunded

	died := o.holdAtGateway("die", "{}")
	p.visit(awaitMail(t, o.smtp, 2).Link())
	p.approveCall()
	<-died
	o.call(http.MethodPost, "/v1/gates/shop/calls", `{"tool":"list_orders"}`)
	o.call(http.MethodPost, "/v1/gates/laptops/calls", `{"tool":`+string(wire.Encode(markup))+`}`)

	p = o.signIn(device{})
	p.tap("Gates")
	p.see("1 call below has an unknown outcome", "may or may not have taken effect", "The upstream returned a result", markup)
	p.photograph("gates-390")
	p.inspect("gates")
	p.tap("die")
	p.see("Calling key", "Outcome unknown")
	p.inspect("gate-request")
}
