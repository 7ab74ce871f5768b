package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// fails runs a command that must end with 1, and returns what it said.
func (in *installation) fails(args ...string) string {
	in.t.Helper()
	p := in.start(args...)
	if code := p.wait(); code != 1 {
		in.t.Errorf("sayso %q ended with %d, want 1", args, code)
	}
	return p.Stderr.String()
}

func (p *process) wantEnd(code int, status wire.RequestStatus) {
	p.t.Helper()
	if got := p.wait(); got != code || decode[wire.Status](p.t, []byte(p.Stdout.String())).Status != status {
		p.t.Errorf("got exit code %d and %s\nwant %d and %s", got, p.Stdout.String(), code, status)
	}
}

const anyLink = `http://\S+/r/\w+`

func TestAsksExitCodes(t *testing.T) {
	t.Parallel()
	in := install(t)
	declined := in.start("ask", "a", "--wait")
	answerByJSON(t, declined.logged(anyLink)[0], `{"decision":"declined"}`)
	declined.wantEnd(3, "complete")
	wantIn(t, declined.Stderr.String(), "only on the machine", "base_url")

	in.start("ask", "a", "--wait", "--expires-in", "1s").wantEnd(4, "expired")

	interrupted := in.start("ask", "a", "--wait")
	interrupted.logged(anyLink)
	interrupted.stop(syscall.SIGINT)
	interrupted.wantEnd(4, "closed")

	unserved := in.start("ask", "a", "--to", "Kim", "--to", "Lee <lee@example.com>")
	unserved.wantEnd(0, "pending")
	wantIn(t, unserved.Stderr.String(), "Kim: http", "Lee: http", "smtp.host", "sayso serve")

	wantIn(t, in.fails("ask", "a", "--expires-in", "soon"), "--expires-in", "7d")
	wantIn(t, in.fails("ask", "two", "words"), "quotes")
	wantIn(t, in.fails("ask", "a", "--url", "http://127.0.0.1"), "SAYSO_API_KEY")
}

func TestAskMailsTheLinkAndReadsASchemaAsEditorsSaveIt(t *testing.T) {
	t.Parallel()
	smtp := mailtest.Start(t, mailtest.Options{TLS: "starttls", Password: "pw"})
	schema := filepath.Join(t.TempDir(), "schema.json")
	must(0, os.WriteFile(schema, []byte("\ufeff{\r\n\"properties\": {\"boxes\": {\"type\": \"integer\"}}\r\n}\r\n"), 0o600))
	asking := install(t, smtp.Env()...).start("ask", "Boxes?", "--to", "Kim <kim@example.com>", "--schema", schema, "--wait")
	asking.logged("Kim: link by mail")
	eventually(t, func() error { return wantCount(len(smtp.To("kim@example.com")), 1) })
	answerByJSON(t, smtp.To("kim@example.com")[0].Link(), `{"data":{"boxes":2}}`)
	asking.wantEnd(0, "complete")
	if strings.Contains(asking.Stderr.String(), "/r/") {
		t.Error("a link that was mailed was printed too")
	}
}

func TestAskOnAServerWaitsThroughItsRestart(t *testing.T) {
	t.Parallel()
	in := install(t)
	s := in.serve("bot")
	asking := install(t, "SAYSO_API_KEY="+s.Key).start("ask", "a", "--wait", "--url", s.URL+"/")
	link := asking.logged(anyLink)[0]
	s.stop(syscall.SIGKILL)
	asking.logged("Still waiting")
	in.start("serve", "--listen", s.Listen)
	answerByJSON(t, link, hello)
	asking.wantEnd(0, "complete")
}

func TestAdminCommandsWorkBesideARunningServer(t *testing.T) {
	t.Parallel()
	in := install(t)
	wantIn(t, in.fails("requests", "list"), in.DataDir)
	if _, err := os.Stat(in.DataDir); err == nil {
		t.Error("a command that only reads made the data directory")
	}
	s := in.serve("bot")
	r := s.create(`{"title":"Lunch \u001b[2J?","audience":{"recipients":[{"name":"Kim"},{"name":"Lee"}]}}`)
	answerByJSON(t, r.Link, hello)
	wantIn(t, string(in.run("requests", "list")), r.ID, "partial", "1 of 2", "bot", "Lunch [2J?")
	wantIn(t, string(in.run("requests", "show", r.ID)), `{"answer":"hello"}`, "Lee")
	wantIn(t, string(in.run("requests", "remind", r.ID)), "already responded", "smtp.host")
	wantIn(t, string(in.run("requests", "close", r.ID)), "closed")
	wantIn(t, in.fails("requests", "delete", r.ID), "--yes")
	r.wantAnswer(`{"answer":"hello"}`)
	in.run("requests", "delete", r.ID, "--yes")
	wantIn(t, in.fails("requests", "show", r.ID), "has been deleted")

	wantIn(t, in.fails("keys", "create", "Bot"), "already")
	wantIn(t, string(in.run("keys", "update", "bot", "--owner", "Ava <ava@example.com>")), "ava@example.com")
	if listed := string(in.run("keys", "list", "--json")); strings.Contains(listed, s.Key) || strings.Contains(listed, "whsec_") {
		t.Errorf("the list shows a secret: %s", listed)
	}
	in.run("keys", "revoke", "bot")
	if _, err := s.try("GET", "/v1/requests", ""); err == nil {
		t.Error("a revoked key still works")
	}
}
