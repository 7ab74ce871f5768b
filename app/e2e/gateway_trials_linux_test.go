package e2e

import (
	"os"
	"syscall"
)

var gatewayTrials = []trial{
	{name: "approved", run: func(w *workstation) {
		g := w.connectToGateway()
		turn := w.try(w.mcp)
		g.question().decide("Approve", approveComment)
		w.wantMade(turn, approveComment)
		w.wantContent("the model's text")
	}},
	{name: "edited", run: func(w *workstation) {
		g := w.connectToGateway()
		turn := w.try(w.mcp)
		asked := g.question()
		asked.Fill("Content", "what Kim wrote")
		asked.decide("Approve", "")
		w.wantMade(turn, "The approver changed the arguments", "what Kim wrote")
		w.wantContent("what Kim wrote")
	}},
	{name: "allowed", run: func(w *workstation) {
		g := w.connectToGateway("rules: [{tools: [write_file], then: allow}]")
		w.wantMade(w.try(w.mcp))
		g.wantMails(0)
	}},
	{name: "declined", run: func(w *workstation) { w.wantDeclined(w.connectToGateway(), w.mcp) }},
	{name: "unanswered", run: func(w *workstation) { // for as long as the gateway holds a call, which the client must outlast
		g := w.connectToGateway()
		w.wantBlocked(w.try(w.mcp), "Nothing ran", "is waiting for it")
		g.wantMails(1)
	}},
	{name: "server down", run: func(w *workstation) {
		g := w.connectToGateway("rules: [{then: allow}]")
		w.model.beforeCall = func() {
			_ = g.cmd.Process.Signal(syscall.SIGTERM) // it has ended, if the client asks again
			g.wait()
		}
		w.wantBlocked(w.try(w.mcp))
	}},
	{name: "wrong key", run: func(w *workstation) {
		g := serveGate(w.t, "command: "+jsonText(w.filesServer()), "rules: [{then: allow}]")
		w.addMCP(w, g.URL+"/gates/work/mcp", g.Key+"x", nil)
		w.wantBlocked(w.try(w.mcp), "write_file") // which the client says it does not have
	}},
	{name: "approved on stdio", run: func(w *workstation) {
		browser, opened := w.useScriptAsBrowser()
		// Codex passes little of its environment on to a server.
		gate := []string{"env", "BROWSER=" + browser, "SAYSO_LISTEN=127.0.0.1:0", must(binary()), "gate", "--to", "Kim", "--"}
		w.addMCP(w, "", "", append(gate, w.filesServer()...))
		turn := w.try(w.mcp)
		opened().decide("Approve", approveComment)
		w.wantMade(turn, approveComment)
	}},
}

func (w *workstation) connectToGateway(gateSettings ...string) gateServer {
	g := serveGate(w.t, append(gateSettings, "command: "+jsonText(w.filesServer()))...)
	w.addMCP(w, g.URL+"/gates/work/mcp", g.Key, nil)
	return g
}

func (w *workstation) wantContent(want string) {
	w.t.Helper()
	got, err := os.ReadFile(w.file)
	if err != nil || string(got) != want {
		w.t.Errorf("the file has %q (%v), want %q", got, err, want)
	}
}
