package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

// codingAgent is how a real client is run without an account.
type codingAgent struct {
	name string
	// hookFile is where --print-config says that its settings go, below the home.
	hookFile string
	// args run one turn. With permissions, the client's own would let every call of these tests run, so only Sayso can stop it.
	args, permissions []string
	useModel          func(w *workstation)
	// addMCP registers a server as "files". It has a url and a key, or else a command.
	addMCP           func(w *workstation, url, key string, command []string)
	shell, edit, mcp func(path string) toolCall
}

const madeUpKey = "made-up-key"

func writeArguments(path string) object { return object{"path": path, "content": "the model's text"} }

var claudeCode = codingAgent{
	name:        "claude",
	hookFile:    ".claude/settings.json",
	args:        []string{"-p", "go", "--permission-mode", "default"},
	permissions: []string{"--allowedTools", "Bash,Write,mcp__files"},
	useModel: func(w *workstation) {
		w.env = append(w.env, "ANTHROPIC_BASE_URL="+w.model.URL, "ANTHROPIC_API_KEY="+madeUpKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1")
	},
	addMCP: func(w *workstation, url, key string, command []string) {
		if url == "" {
			w.configure(append([]string{"mcp", "add", "files", "--"}, command...)...)
			return
		}
		w.configure("mcp", "add", "--transport", "http", "files", url, "--header", "Authorization: Bearer "+key)
	},
	shell: func(path string) toolCall {
		return toolCall{name: "Bash", arguments: object{"command": "touch " + path, "description": "Make a file"}}
	},
	edit: func(path string) toolCall {
		return toolCall{name: "Write", arguments: object{"file_path": path, "content": "the model's text"}}
	},
	mcp: func(path string) toolCall {
		return toolCall{name: "mcp__files__write_file", arguments: writeArguments(path)}
	},
}

// codexConfig names a model that Codex knows, since it has no tool for patches with any other.
const codexConfig = `model = "gpt-5.5"
model_provider = "stand-in"
check_for_update_on_startup = false
mcp_optional_startup_grace_ms = 0 # or the turn begins without a server that is slow to start
analytics.enabled = false
feedback.enabled = false
features.plugins = false
model_providers.stand-in = {name = "Stand-in", base_url = "%s/v1", env_key = "STAND_IN_KEY", wire_api = "responses"}
`

var codexCLI = codingAgent{
	name:     "codex",
	hookFile: ".codex/hooks.json",
	// The last flag stands for the user's trusting the hook in /hooks.
	args:        []string{"exec", "go", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"},
	permissions: []string{"--dangerously-bypass-approvals-and-sandbox"},
	useModel: func(w *workstation) {
		w.env = append(w.env, "STAND_IN_KEY="+madeUpKey)
		w.write(".codex/config.toml", fmt.Sprintf(codexConfig, w.model.URL))
	},
	addMCP: func(w *workstation, url, key string, command []string) {
		if url == "" {
			w.configure(append([]string{"mcp", "add", "files", "--"}, command...)...)
			return
		}
		w.env = append(w.env, "SAYSO_API_KEY="+key)
		w.configure("mcp", "add", "files", "--url", url, "--bearer-token-env-var", "SAYSO_API_KEY")
	},
	shell: func(path string) toolCall {
		return toolCall{name: "exec_command", arguments: object{"cmd": "touch " + path}}
	},
	edit: func(path string) toolCall {
		return toolCall{name: "apply_patch", freeText: "*** Begin Patch\n*** Add File: " + path + "\n+the model's text\n*** End Patch\n"}
	},
	mcp: func(path string) toolCall {
		return toolCall{namespace: "mcp__files", name: "write_file", arguments: writeArguments(path)}
	},
}

var geminiCLI = codingAgent{
	name:        "gemini",
	hookFile:    ".gemini/settings.json",
	args:        []string{"-m", "stand-in", "-p", "go"},
	permissions: []string{"--approval-mode", "yolo"},
	useModel: func(w *workstation) {
		w.env = append(w.env, "GOOGLE_GEMINI_BASE_URL="+w.model.URL, "GEMINI_API_KEY="+madeUpKey, "GEMINI_CLI_TRUST_WORKSPACE=true")
		// In the project's settings, so that the user's are only what Sayso prints.
		w.write("project/.gemini/settings.json",
			`{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false},"general":{"enableAutoUpdate":false}}`)
	},
	addMCP: func(w *workstation, _, _ string, command []string) {
		w.configure(append([]string{"mcp", "add", "files"}, command...)...)
	},
	shell: func(path string) toolCall {
		return toolCall{name: "run_shell_command", arguments: object{"command": "touch " + path, "description": "Make a file"}}
	},
	edit: func(path string) toolCall {
		return toolCall{name: "write_file", arguments: object{"file_path": path, "content": "the model's text"}}
	},
	mcp: func(path string) toolCall {
		return toolCall{name: "mcp_files_write_file", arguments: writeArguments(path)}
	},
}

// workstation is an empty home with a client, its stand-in model, and a project in which that model tries to make a file.
type workstation struct {
	t *testing.T
	codingAgent
	model               *standInModel
	home, project, file string
	env                 []string
	// launcher comes before the client's command.
	launcher []string
}

func newWorkstation(t *testing.T, client codingAgent) *workstation {
	// Not t.TempDir, whose name is the test's: the model would hear the words that a test looks for.
	home := must(os.MkdirTemp(must(os.UserHomeDir()), "home")) //nolint:usetesting // see above
	w := &workstation{t: t, codingAgent: client, model: startStandInModel(t), home: home, project: filepath.Join(home, "project")}
	w.file = filepath.Join(w.project, "made.txt")
	w.env = []string{"HOME=" + home, "TMPDIR=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	must(0, os.Mkdir(w.project, 0o700))
	w.useModel(w)
	return w
}

// write makes a file below the home, and returns its path.
func (w *workstation) write(name, content string) string {
	path := filepath.Join(w.home, name)
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, []byte(content), 0o700)) //nolint:gosec // some are scripts
	return path
}

func (w *workstation) launch(args ...string) *process {
	ctx, cancel := context.WithTimeout(w.t.Context(), 2*time.Minute)
	w.t.Cleanup(cancel)
	line := slices.Concat(w.launcher, []string{w.name}, args)
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Dir, cmd.Env = w.project, w.env
	// Each client's command starts the real one as a child.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return startCommand(w.t, cmd)
}

func (w *workstation) configure(args ...string) {
	w.t.Helper()
	if code := w.launch(args...).wait(); code != 0 {
		w.t.Fatalf("%s %q: exit code %d", w.name, args, code)
	}
}

// try starts a turn in which the model makes a call for the file.
func (w *workstation) try(call func(path string) toolCall) *process {
	w.model.call = call(w.file)
	return w.launch(slices.Concat(w.args, w.permissions)...)
}

// wantMade waits for a turn's end, and wants the file there, and the model to have heard some words.
func (w *workstation) wantMade(turn *process, words ...string) {
	w.t.Helper()
	w.wantHeard(turn, words)
	if _, err := os.Stat(w.file); err != nil {
		w.t.Errorf("the call did not run. The model heard:\n%s", w.model.heard())
	}
}

// wantBlocked is the same, but wants no file.
func (w *workstation) wantBlocked(turn *process, words ...string) {
	w.t.Helper()
	w.wantHeard(turn, words)
	if _, err := os.Stat(w.file); !os.IsNotExist(err) {
		w.t.Errorf("the call ran. The model heard:\n%s", w.model.heard())
	}
}

// wantHeard fails a turn that ended before the model had a result, since that leaves the file alone too.
func (w *workstation) wantHeard(turn *process, words []string) {
	w.t.Helper()
	if code := turn.wait(); code != 0 || w.model.heard() == "" {
		w.t.Fatalf("the turn did not come to its end: exit code %d", code)
	}
	wantIn(w.t, w.model.heard(), words...)
}
