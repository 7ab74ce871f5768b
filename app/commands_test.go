package app_test

import (
	"strings"
	"testing"

	"sayso/app/wire"
)

func TestATablesValuesStandUnderTheirHeaders(t *testing.T) {
	s := start(t)
	s.newKey("closed", wire.KeyInput{NoOpenLinks: new(true)})
	lines := strings.Split(s.shell().prints("keys", "list"), "\n")
	equal(t, strings.Index(lines[3], "--no-open-links"), strings.Index(lines[0], "POLICY"))
	equal(t, lines[1], strings.TrimSpace(lines[1]))
}

func TestACommandsErrorNamesItsFlag(t *testing.T) {
	sh := start(t).shell()
	contains(t, sh.complains("requests", "list", "--status", "done"), "sayso: --status: Use one of")
	contains(t, sh.complains("ask", "Hi", "--to", "kim@"), "sayso: --to: This is no email address")
	sh.stdin = `{"type":"text"}`
	contains(t, sh.complains("ask", "Hi", "--schema", "-"), "sayso: --schema, at /type: ")
}

func TestAskFailsAtOnceWhereWaitingWouldBeInVain(t *testing.T) {
	s, mail := startWithMail(t)
	contains(t, s.shell().complains("ask", "Go?", "--approval", "--receipt", t.TempDir()+"/missing/receipt"), "--receipt: cannot write")
	equal(t, len(must(s.Search.List(t.Context(), operator, wire.ListInput{}))(t).Requests), 0)

	mail.Refuse(kim, 550)
	strict := s.newKey("strict", wire.KeyInput{RequireVerify: new(true)})
	contains(t, s.shell("SAYSO_API_KEY="+strict.Key).complains("ask", "Go?", "--approval", "--to", kim, "--url", s.url), "nobody has one")
	equal(t, must(s.Search.List(t.Context(), operator, wire.ListInput{}))(t).Requests[0].Status, "closed")
}

func TestAKeysWebhookThatWouldBeRefusedIsWarnedOf(t *testing.T) {
	s := start(t)
	warning := func(address string, env ...string) string {
		_, stderr := s.shell(env...).exits(0, "keys", "update", "bot", "--webhook-url", address)
		return stderr
	}
	contains(t, warning("https://localhost/hook"), "webhooks.allow_cidrs")
	contains(t, warning("http://example.com/hook"), "webhooks.allow_cidrs")
	contains(t, warning("http://93.184.215.14/hook", allowLoopback), "webhooks.allow_cidrs") // nothing is dialled
	equal(t, warning("https://example.com/hook")+warning("http://localhost/hook", allowLoopback), "")
}
