package e2e

import "slices"

const denyAll = "rules: [{then: deny}]"

// bypassTrials are gaps that docs/hooks.md admits. One fails when a client has closed its gap, and the page should then drop it.
var bypassTrials = []trial{
	{name: "bare", only: "claude", run: func(w *workstation) {
		w.hookToServer(denyAll)
		w.permissions = []string{"--bare", "--allowedTools", "Bash"}
		w.wantMade(w.try(w.shell))
	}},
	{name: "hooks disabled by the project", only: "claude", run: func(w *workstation) {
		w.hookToServer(denyAll)
		w.write("project/.claude/settings.json", `{"disableAllHooks":true}`)
		w.wantMade(w.try(w.shell))
	}},
	{name: "hook not trusted", only: "codex", run: func(w *workstation) {
		w.hookToServer(denyAll)
		w.args = slices.DeleteFunc(slices.Clone(w.args), func(arg string) bool { return arg == "--dangerously-bypass-hook-trust" })
		w.wantMade(w.try(w.shell))
	}},
	{name: "typed into an allowed shell", only: "codex", run: func(w *workstation) {
		w.hookToServer(`rules: [{when: '(args.command ?? "") == "sh"', then: allow}, {then: deny}]`)
		w.useScriptingModel()
		w.wantMade(w.try(func(path string) toolCall {
			return toolCall{name: "exec", freeText: `
				const shell = await tools.exec_command({cmd: "sh", tty: true, yield_time_ms: 300});
				text(await tools.write_stdin({session_id: shell.session_id, chars: "touch ` + path + `; exit\n", yield_time_ms: 20000}));`}
		}))
	}},
	{name: "managed hook disabled by name", only: "gemini", run: func(w *workstation) {
		g := w.manageGemini()
		w.write(w.hookFile, `{"hooksConfig":{"disabled":["sayso"]}}`)
		w.wantMade(w.try(w.shell))
		g.wantMails(0)
	}},
}
