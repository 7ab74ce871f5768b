package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"sayso/app/fault"
)

// Sources are where settings come from, besides the file.
type Sources struct {
	// File is the one named by a flag.
	File string
	// Flags are by the setting's path.
	Flags map[string]string
	Env   map[string]string
}

// given is a setting's text, and where it stands.
type given struct {
	text, source string
	// present is false for a line of the file that has a name and no value.
	present bool
}

// Load returns the settings. Flags win over the environment, and that over the file.
func Load(from Sources) (Config, error) {
	c := Default()
	l := loader{settings: c.settings(), values: map[string]given{}, groups: map[string]givenGroup{}}
	c.File = findFile(from)
	l.readFile(c.File)
	l.readEnv(from.Env)
	for path, text := range from.Flags {
		l.values[path] = given{text, "--" + FlagName(path), true}
	}
	for _, s := range l.settings {
		if v := l.values[s.path]; strings.TrimSpace(v.text) != "" {
			if err := s.set(strings.TrimSpace(v.text)); err != nil {
				l.fail("%s is %q (from %s): %w", s.path, withoutSecrets(v.text), v.source, err)
			}
		}
	}
	if len(l.errs) == 0 {
		l.finish(&c, from.Env)
	}
	c.Warnings = l.warnings
	return c, errors.Join(l.errs...)
}

var (
	urlLogin = regexp.MustCompile(`//.*@`)
	urlQuery = regexp.MustCompile(`(//[^?]*\?).+`)
)

// withoutSecrets leaves out the parts of a URL that may hold one.
func withoutSecrets(text string) string {
	return urlQuery.ReplaceAllString(urlLogin.ReplaceAllString(text, "//…@"), "$1…")
}

// FlagName returns the flag for a setting's path.
func FlagName(path string) string { return strings.NewReplacer(".", "-", "_", "-").Replace(path) }

type loader struct {
	settings  []setting
	values    map[string]given
	groups    map[string]givenGroup // by name
	gates     []Gate
	roles     []RoleGrant
	approvers []givenApprover
	lines     []string // of the file
	errs      []error
	warnings  []string
}

func (l *loader) fail(format string, args ...any) {
	l.errs = append(l.errs, fmt.Errorf(format, args...))
}

func (l *loader) paths() []string {
	var paths []string
	for _, s := range l.settings {
		paths = append(paths, s.path)
	}
	return paths
}

var inSection = regexp.MustCompile(`^SAYSO_(TLS|SMTP|CHANNELS|WEBHOOKS|LIMITS|RETENTION|OAUTH|OIDC|METRICS)_`)

// readEnv refuses a variable that is surely meant as a setting, and only warns of
// others: Kubernetes gives a service named sayso SAYSO_PORT and the like.
func (l *loader) readEnv(env map[string]string) {
	variables := []string{"SAYSO_CONFIG", "SAYSO_API_KEY"}
	for _, s := range l.settings {
		variables = append(variables, s.variable())
		if text := env[s.variable()]; text != "" {
			l.values[s.path] = given{text, s.variable(), true}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if group, isGroup := strings.CutPrefix(name, groupsVariable); isGroup {
			l.readGroupVariable(name, group, env[name])
			continue
		}
		if !strings.HasPrefix(name, "SAYSO_") || slices.Contains(variables, name) || name == "SAYSO_CORPUS" || name == "SAYSO_NTFY" || name == "SAYSO_REAL_SCHEMAS" { // those are the tests'
			continue
		}
		if nearest, edits := fault.Nearest(name, variables); edits <= 2 || inSection.MatchString(name) {
			l.fail("there is no setting %s; the nearest is %s", name, nearest)
		} else {
			l.warnings = append(l.warnings, fmt.Sprintf("there is no setting %s, so it has no effect; the nearest is %s", name, nearest))
		}
	}
}

// userDir returns Sayso's folder in one of the user's directories, or "".
func userDir(env map[string]string, xdg, unix, windows string) string {
	switch {
	case runtime.GOOS == "windows" && env[strings.ToUpper(windows)] != "":
		return filepath.Join(env[strings.ToUpper(windows)], "sayso")
	case env[xdg] != "":
		return filepath.Join(env[xdg], "sayso")
	case env["HOME"] == "":
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(env["HOME"], "Library/Application Support/sayso")
	}
	return filepath.Join(env["HOME"], unix, "sayso")
}
