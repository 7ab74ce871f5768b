package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"sayso/app/fault"
	"sayso/app/wire"

	"go.yaml.in/yaml/v3"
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
type given struct{ text, source string }

// Load returns the settings. Flags win over the environment, and that over the file.
func Load(from Sources) (Config, error) {
	c := Default()
	l := loader{settings: c.settings(), values: map[string]given{}}
	l.readFile(from)
	l.readEnv(from.Env)
	for path, text := range from.Flags {
		l.values[path] = given{text, "--" + FlagName(path)}
	}
	for _, s := range l.settings {
		if v := l.values[s.path]; strings.TrimSpace(v.text) != "" {
			if err := s.set(strings.TrimSpace(v.text)); err != nil {
				l.fail("%s is %q (from %s): %w", s.path, credentials.ReplaceAllString(v.text, "//…@"), v.source, err)
			}
		}
	}
	if len(l.errs) == 0 {
		l.finish(&c, from.Env)
	}
	c.Warnings = l.warnings
	return c, errors.Join(l.errs...)
}

var credentials = regexp.MustCompile(`//.*@`)

// FlagName returns the flag for a setting's path.
func FlagName(path string) string { return strings.NewReplacer(".", "-", "_", "-").Replace(path) }

type loader struct {
	settings []setting
	values   map[string]given
	errs     []error
	warnings []string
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

func (l *loader) readFile(from Sources) {
	named := cmp.Or(from.File, from.Env["SAYSO_CONFIG"])
	candidates := []string{named}
	if named == "" {
		candidates = []string{filepath.Join(userDir(from.Env, "XDG_CONFIG_HOME", ".config", "AppData"), "config.yaml"), "/etc/sayso/config.yaml"}
	}
	for _, path := range candidates {
		text, err := os.ReadFile(path)
		if named == "" && (errors.Is(err, fs.ErrNotExist) || path == "config.yaml") {
			continue
		}
		var doc yaml.Node
		if err == nil {
			err = yaml.Unmarshal(text, &doc)
		}
		if err != nil {
			l.fail("cannot read the config file %s: %w", path, err)
		} else if len(doc.Content) > 0 {
			l.readSection(path, "", doc.Content[0])
		}
		return
	}
}

func (l *loader) readSection(file, prefix string, section *yaml.Node) {
	if section.Kind != yaml.MappingNode && section.Tag != "!!null" {
		l.fail("%s, line %d: expected settings as lines of name: value", file, section.Line)
		return
	}
	for pair := range slices.Chunk(section.Content, 2) {
		path, value := prefix+pair[0].Value, cmp.Or(pair[1].Alias, pair[1])
		source := fmt.Sprintf("%s, line %d", file, pair[0].Line)
		known := slices.Contains(l.paths(), path)
		switch _, twice := l.values[path]; {
		case twice:
			l.fail("%s: %s is given twice", source, path)
		case known && value.Kind == yaml.MappingNode:
			l.fail("%s: %s takes a value, not further settings", source, path)
		case known:
			l.values[path] = given{textOf(value), source}
		case value.Kind == yaml.MappingNode && len(value.Content) > 0,
			slices.ContainsFunc(l.paths(), func(p string) bool { return strings.HasPrefix(p, path+".") }):
			l.readSection(file, path+".", value)
		default:
			nearest, _ := fault.Nearest(path, l.paths())
			l.fail("%s: there is no setting %s; the nearest is %s", source, path, nearest)
		}
	}
}

// textOf writes a list as the environment does.
func textOf(value *yaml.Node) string {
	if value.Tag == "!!null" {
		return ""
	}
	var items []string
	for _, item := range value.Content {
		items = append(items, item.Value)
	}
	return value.Value + strings.Join(items, ",")
}

var inSection = regexp.MustCompile(`^SAYSO_(TLS|SMTP|WEBHOOKS|LIMITS|RETENTION|OAUTH|METRICS)_`)

// readEnv refuses a variable that is surely meant as a setting, and only warns of
// others: Kubernetes gives a service named sayso SAYSO_PORT and the like.
func (l *loader) readEnv(env map[string]string) {
	variables := []string{"SAYSO_CONFIG", "SAYSO_API_KEY", "SAYSO_CORPUS"}
	for _, s := range l.settings {
		variables = append(variables, s.variable())
		if text := env[s.variable()]; text != "" {
			l.values[s.path] = given{text, s.variable()}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if !strings.HasPrefix(name, "SAYSO_") || slices.Contains(variables, name) {
			continue
		}
		if nearest, edits := fault.Nearest(name, variables); edits <= 2 || inSection.MatchString(name) {
			l.fail("there is no setting %s; the nearest is %s", name, nearest)
		} else {
			l.warnings = append(l.warnings, fmt.Sprintf("there is no setting %s, so it has no effect; the nearest is %s", name, nearest))
		}
	}
}

// finish fills in what depends on other settings, and checks them against each other.
func (l *loader) finish(c *Config, env map[string]string) {
	if c.DataDir = cmp.Or(c.DataDir, userDir(env, "XDG_DATA_HOME", ".local/share", "LocalAppData")); c.DataDir == "" {
		l.fail("there is no home directory to keep the data in: set data_dir")
	}
	if rest, ok := strings.CutPrefix(c.DataDir, "~/"); ok && env["HOME"] != "" {
		c.DataDir = filepath.Join(env["HOME"], rest)
	}
	if c.BaseURL == "" && isWildcard(c.Listen) {
		l.fail("listen is %s, which is no address to put in a link: set base_url to where people reach this server", c.Listen)
	}
	l.finishSMTP(&c.SMTP)
	if l.values["requests.default_expiry"].text == "" {
		c.Requests.DefaultExpiry = min(c.Requests.DefaultExpiry, c.Requests.MaxExpiry)
	} else if c.Requests.DefaultExpiry > c.Requests.MaxExpiry {
		l.fail("requests.default_expiry is longer than requests.max_expiry (%s)", wire.Duration(c.Requests.MaxExpiry))
	}
	if l.values["retention.default"].text == "" {
		c.Retention.Default = min(c.Retention.Default, c.Retention.Max)
	} else if c.Retention.Default > c.Retention.Max {
		l.fail("retention.default is longer than retention.max (%s)", wire.Duration(c.Retention.Max))
	}
}

func (l *loader) finishSMTP(s *SMTP) {
	if l.values["smtp.port"].text == "" && s.TLS == "tls" {
		s.Port = 465
	}
	switch {
	case s.Host == "":
	case s.From == nil:
		l.fail("smtp.host is set, so smtp.from must say who mail comes from")
	case s.Password != "" && s.PasswordFile != "":
		l.fail("give smtp.password or smtp.password_file, not both")
	case (s.Username == "") != (s.Password+s.PasswordFile == ""):
		l.fail("smtp.username and smtp.password (or smtp.password_file) go together")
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
