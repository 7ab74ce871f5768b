package cli_test

import (
	"bytes"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"sayso/app/cli"
)

func run(t *testing.T, args ...string) string {
	t.Helper()
	var out, errs bytes.Buffer
	if code := cli.Run(t.Context(), cli.Process{Args: args, Stdout: &out, Stderr: &errs}); code != 0 {
		t.Fatalf("sayso %q ended with %d: %s", args, code, &errs)
	}
	return out.String()
}

// completions are what a shell is offered after these words.
func completions(t *testing.T, words ...string) (offered []string) {
	t.Helper()
	for line := range strings.Lines(run(t, append([]string{"__completeNoDesc"}, words...)...)) {
		if !strings.HasPrefix(line, ":") {
			offered = append(offered, strings.TrimSpace(line))
		}
	}
	return offered
}

// commands returns all below one, but for cobra's own, as a shell finds them.
func commands(t *testing.T, below ...string) (all []string) {
	for _, name := range completions(t, append(slices.Clone(below), "")...) {
		if path := append(slices.Clone(below), name); name != "help" && name != "completion" {
			all = slices.Concat(all, []string{strings.Join(path, " ")}, commands(t, path...))
		}
	}
	return all
}

func TestEveryCommandHasHelpWithAnExampleThatUsesItsFlags(t *testing.T) {
	for _, command := range append(commands(t), "") {
		words := strings.Fields(command)
		_, examples, _ := strings.Cut(run(t, append(words, "--help")...), "\nExamples:\n")
		examples, _, _ = strings.Cut(examples, "\n\n")
		if !strings.Contains(examples, "sayso "+command) {
			t.Errorf("sayso %s --help has no example of it", command)
		}
		if len(commands(t, words...)) > 0 {
			continue
		}
		flags := completions(t, append(words, "--")...)
		for line := range strings.Lines(examples) {
			_, own, _ := strings.Cut(line, "sayso "+command)
			own, _, _ = strings.Cut(own, " | ")
			own, _, _ = strings.Cut(own, " -- ")
			for word := range strings.FieldsSeq(own) {
				if name, _, _ := strings.Cut(word, "="); strings.HasPrefix(name, "--") && !slices.Contains(flags, name) {
					t.Errorf("an example of sayso %s uses %s, which it does not have", command, name)
				}
			}
		}
	}
}

func TestReleasedCommandsStay(t *testing.T) {
	have := commands(t)
	for command := range strings.SplitSeq("serve,mcp,ask,keys create,keys list,keys update,keys rotate,keys revoke,"+
		"requests list,requests show,requests remind,requests close,requests delete,requests export,deliveries list,deliveries retry,"+
		"people export,people erase,purge,backup,restore,verify,reports,audit,doctor,healthcheck,admin link,stats,version", ",") {
		if !slices.Contains(have, command) {
			t.Errorf("there is no sayso %s", command)
		}
	}
}

func TestShellCompletion(t *testing.T) {
	if got := completions(t, "doctor", "--se"); !slices.Equal(got, []string{"--send-to"}) {
		t.Errorf("got %q", got)
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		if !strings.Contains(run(t, "completion", shell), "__complete") {
			t.Errorf("the script for %s does not ask sayso", shell)
		}
	}
	bash := exec.CommandContext(t.Context(), "bash")
	if bash.Err != nil {
		t.Skip("there is no bash to load its script")
	}
	bash.Stdin = strings.NewReader(run(t, "completion", "bash") + "\ncomplete -p sayso")
	if out, err := bash.CombinedOutput(); err != nil || !strings.Contains(string(out), "-F __start_sayso sayso") {
		t.Errorf("got %s, %v", out, err)
	}
}
