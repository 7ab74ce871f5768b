package e2e

import (
	"fmt"
	"path/filepath"
	"strings"

	"sayso/app/hook"
)

// managedTrials have an admin's settings in /etc, and a user who tries to switch the hook off.
var managedTrials = []trial{
	{name: "hooks disabled by the user", only: "claude", run: func(w *workstation) {
		g := w.manageClaude()
		w.write(w.hookFile, `{"disableAllHooks":true}`)
		w.wantDeclined(g, w.shell)
	}},
	{name: "bare", only: "claude", run: func(w *workstation) {
		w.permissions = []string{"--bare", "--allowedTools", "Bash"}
		w.wantDeclined(w.manageClaude(), w.shell)
	}},
	{name: "hooks disabled by the user", only: "codex", run: func(w *workstation) {
		g := serveGate(w.t)
		printed := decode[hook.Settings](w.t, []byte(w.hookSettings(w.flagsFor(g)...)))
		command := printed.Hooks["PreToolUse"][0].Hooks[0].Command
		w.useOwnEtc("codex/requirements.toml", fmt.Sprintf(codexRequirements, jsonText(command)))
		w.args = []string{"exec", "go", "--skip-git-repo-check", "--config", "features.hooks=false"} // and the hook is not trusted
		w.wantDeclined(g, w.shell)
	}},
	{name: "hooks disabled by the user", only: "gemini", run: func(w *workstation) {
		g := w.manageGemini()
		w.write(w.hookFile, `{"hooksConfig":{"enabled":false}}`)
		w.wantDeclined(g, w.shell)
	}},
}

const codexRequirements = `allow_managed_hooks_only = true
features.hooks = true

[[hooks.PreToolUse]]
matcher = ".*"
hooks = [{type = "command", command = %s, timeout = 3660, onFailure = "block"}]
`

func (w *workstation) manageClaude() gateServer {
	return w.manage("claude-code/managed-settings.json", `"allowManagedHooksOnly":true`)
}

func (w *workstation) manageGemini() gateServer {
	return w.manage("gemini-cli/settings.json", `"hooksConfig":{"enabled":true}`)
}

// manage puts the printed settings, with one more member, in a file below /etc.
func (w *workstation) manage(name, member string) gateServer {
	g := serveGate(w.t)
	w.useOwnEtc(name, strings.Replace(w.hookSettings(w.flagsFor(g)...), "{", "{"+member+",", 1))
	return g
}

// useOwnEtc gives the client an /etc with a file in it, in a mount namespace that nothing else sees.
func (w *workstation) useOwnEtc(name, content string) {
	w.write("etc/"+name, content)
	w.write("etc/passwd", "root:x:0:0::"+w.home+":/bin/sh\n")
	w.launcher = []string{"unshare", "--mount", "--propagation", "private", "sh", "-c", `mount -n --bind "$0" /etc && exec "$@"`, filepath.Join(w.home, "etc")}
}
