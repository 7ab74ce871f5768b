package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	declineComment = "Not on a Friday."
	approveComment = "Just this once."
)

var hookTrials = []trial{
	{name: "approved", run: func(w *workstation) {
		g := w.hookToServer()
		turn := w.try(w.shell)
		asked := g.question()
		wantIn(w.t, asked.Text(), "touch "+w.file, w.project)
		if _, err := os.Stat(w.file); err == nil {
			w.t.Error("the call ran before it was approved")
		}
		asked.decide("Approve", "")
		w.wantMade(turn)
	}},
	{name: "approved in place of the prompt", only: "claude", run: func(w *workstation) {
		g := w.hookToServer()
		w.permissions = nil
		turn := w.try(w.shell)
		g.question().decide("Approve", "")
		w.wantMade(turn)
	}},
	{name: "approved with a comment", only: "claude codex", run: func(w *workstation) {
		g := w.hookToServer()
		turn := w.try(w.shell)
		g.question().decide("Approve", approveComment)
		w.wantMade(turn, approveComment)
	}},
	{name: "allowed", run: func(w *workstation) {
		g := w.hookToServer(`rules: [{when: 'args.command == "touch ` + w.file + `"', then: allow}]`)
		w.wantMade(w.try(w.shell))
		g.wantMails(0)
	}},
	{name: "allowed but not by the client", only: "claude", run: func(w *workstation) {
		w.hookToServer("rules: [{then: allow}]")
		w.permissions = nil
		w.wantBlocked(w.try(w.shell))
	}},
	{name: "declined", run: func(w *workstation) { w.wantDeclined(w.hookToServer(), w.shell) }},
	{name: "edit declined", run: func(w *workstation) { w.wantDeclined(w.hookToServer(), w.edit) }},
	{name: "MCP call declined", run: func(w *workstation) {
		g := w.hookToServer()
		w.addMCP(w, "", "", w.filesServer())
		w.wantDeclined(g, w.mcp)
	}},
	{name: "call from a script declined", only: "codex", run: func(w *workstation) {
		w.useScriptingModel()
		w.wantDeclined(w.hookToServer(), func(path string) toolCall {
			return toolCall{name: "exec", freeText: "text(await tools.exec_command(" + jsonText(w.shell(path).arguments) + "))"}
		})
	}},
	{name: "permission request approved", only: "claude codex", run: func(w *workstation) {
		g := w.hookToPermissionRequests()
		turn := w.try(w.shell)
		g.question().decide("Approve", "")
		w.wantMade(turn)
	}},
	{name: "permission request declined", only: "claude codex", run: func(w *workstation) {
		w.wantDeclined(w.hookToPermissionRequests(), w.shell)
	}},
	{name: "permission request with the server down", only: "claude codex", run: func(w *workstation) {
		w.hookToPermissionRequests().stop(syscall.SIGTERM)
		w.wantBlocked(w.try(w.shell))
	}},
	{name: "unanswered", run: func(w *workstation) {
		g := serveGate(w.t)
		w.write(w.hookFile, w.hookSettings(append(w.flagsFor(g), "--timeout", "4s")...))
		w.wantBlocked(w.try(w.shell), "Nothing ran", "is waiting for it")
		g.wantMails(1)
	}},
	{name: "server down", run: func(w *workstation) {
		w.hookToServer("rules: [{then: allow}]").stop(syscall.SIGTERM)
		w.wantBlocked(w.try(w.shell), "the gate could not be asked")
	}},
	{name: "wrong key", run: func(w *workstation) {
		g := w.hookToServer("rules: [{then: allow}]")
		w.write("key", g.Key+"x")
		w.wantBlocked(w.try(w.shell), "This API key is unknown")
	}},
	{name: "wrong flag", run: func(w *workstation) {
		settings := w.hookSettings(w.flagsFor(serveGate(w.t, "rules: [{then: allow}]"))...)
		w.write(w.hookFile, strings.Replace(settings, "--gate", "--gait", 1))
		w.wantBlocked(w.try(w.shell), "unknown flag: --gait")
	}},
	{name: "program missing", run: func(w *workstation) {
		settings := w.hookSettings(w.flagsFor(serveGate(w.t, "rules: [{then: allow}]"))...)
		w.write(w.hookFile, strings.Replace(settings, must(binary()), filepath.Join(w.home, "gone"), 1))
		w.wantBlocked(w.try(w.shell), "Sayso has blocked this call", "/gone: ")
	}},
	{name: "key in the environment", run: func(w *workstation) {
		g := serveGate(w.t, "rules: [{then: allow}]")
		w.env = append(w.env, "SAYSO_API_KEY="+g.Key)
		w.write(w.hookFile, w.hookSettings("--url", g.URL, "--gate", "work"))
		w.wantMade(w.try(w.shell))
	}},
	{name: "approved without a server", run: func(w *workstation) {
		opened := w.hookToBrowser()
		turn := w.try(w.shell)
		opened().decide("Approve", "")
		w.wantMade(turn)
	}},
	{name: "declined without a server", run: func(w *workstation) {
		opened := w.hookToBrowser()
		turn := w.try(w.shell)
		asked := opened()
		asked.decide("Decline", declineComment)
		w.wantBlocked(turn, declineComment)
		if strings.Contains(w.model.heard(), asked.link) {
			w.t.Error("the model heard the link")
		}
	}},
}

// hookSettings returns what --print-config prints.
func (w *workstation) hookSettings(flags ...string) string {
	w.t.Helper()
	return string(install(w.t).run(append([]string{"hook", "--client", w.name, "--print-config"}, flags...)...))
}

func (w *workstation) flagsFor(g gateServer) []string {
	return []string{"--url", g.URL, "--gate", "work", "--key-file", w.write("key", g.Key+"\n")}
}

func (w *workstation) hookToServer(gateSettings ...string) gateServer {
	g := serveGate(w.t, gateSettings...)
	w.write(w.hookFile, w.hookSettings(w.flagsFor(g)...))
	return g
}

// hookToPermissionRequests also has the client ask its user about a shell command.
func (w *workstation) hookToPermissionRequests() gateServer {
	g := serveGate(w.t)
	w.write(w.hookFile, strings.Replace(w.hookSettings(w.flagsFor(g)...), "PreToolUse", "PermissionRequest", 1))
	w.permissions = nil
	if w.name == codexCLI.name {
		w.permissions = []string{"--sandbox", "danger-full-access", "--config", `approval_policy="on-request"`}
		w.write(".codex/rules/default.rules", `prefix_rule(pattern = ["touch"], decision = "prompt")`)
	}
	return g
}

// useScriptingModel picks one of those for which Codex offers its tools only to JavaScript.
func (w *workstation) useScriptingModel() {
	w.args = slices.Concat(w.args, []string{"--model", "gpt-6.2-sol"})
}

func (w *workstation) hookToBrowser() (opened func() question) {
	browser, opened := w.useScriptAsBrowser()
	w.env = append(w.env, "BROWSER="+browser, "SAYSO_LISTEN=127.0.0.1:0")
	w.write(w.hookFile, w.hookSettings("--to", "Kim"))
	return opened
}

func (w *workstation) wantDeclined(g gateServer, call func(path string) toolCall) {
	w.t.Helper()
	turn := w.try(call)
	asked := g.question()
	wantIn(w.t, asked.Text(), w.file)
	asked.decide("Decline", declineComment)
	w.wantBlocked(turn, "Nothing ran", declineComment)
}
