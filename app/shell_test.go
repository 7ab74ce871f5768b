package app_test

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jonboulle/clockwork"

	"sayso/app/cli"
	"sayso/app/keyring"
)

// shell runs commands as an operator does, in an environment of its own.
type shell struct {
	t     testing.TB
	env   []string
	stdin string
	clock clockwork.Clock
}

// shell has the site's data directory and clock, and of its other settings only those given.
func (s *site) shell(env ...string) shell {
	if s.config.SharesDatabase() {
		baseURL := cmp.Or(s.config.BaseURL, s.config.TLS.Scheme()+"://"+cmp.Or(s.address(), s.config.Listen))
		env = append(postgresSettings(s.config.DatabaseURL.Text, s.config.SecretKeyFile, baseURL), env...)
	}
	sh := shellIn(s.t, s.config.DataDir, env...)
	sh.clock = s.clock
	return sh
}

func shellIn(t testing.TB, dataDir string, env ...string) shell {
	if url := databaseOf(dataDir); url != "" {
		env = append(postgresSettings(url, filepath.Join(dataDir, keyring.FileName), "http://127.0.0.1:0"), env...)
	}
	return shell{t: t, env: append([]string{"SAYSO_CONFIG=/dev/null", "SAYSO_DATA_DIR=" + dataDir}, env...), clock: clockwork.NewRealClock()}
}

func postgresSettings(url, secretFile, baseURL string) []string {
	return []string{"SAYSO_DATABASE_URL=" + url, secretAt(secretFile), "SAYSO_BASE_URL=" + baseURL}
}

// exits returns what a command wrote, if it ended with this code.
func (sh shell) exits(code int, args ...string) (stdout, stderr string) {
	sh.t.Helper()
	var out, errs bytes.Buffer
	process := cli.Process{Args: args, Env: sh.env, Stdin: strings.NewReader(sh.stdin), Stdout: &out, Stderr: &errs, Clock: sh.clock}
	if got := cli.Run(sh.t.Context(), process); got != code {
		sh.t.Fatalf("sayso %q ended with %d, want %d\n%.3000s%s", args, got, code, &out, &errs)
	}
	return out.String(), errs.String()
}

func (sh shell) prints(args ...string) string {
	sh.t.Helper()
	stdout, _ := sh.exits(0, args...)
	return stdout
}

// tells returns what a command that succeeds has said besides its output.
func (sh shell) tells(args ...string) string {
	sh.t.Helper()
	_, stderr := sh.exits(0, args...)
	return stderr
}

func (sh shell) complains(args ...string) string {
	sh.t.Helper()
	_, stderr := sh.exits(1, args...)
	return stderr
}
