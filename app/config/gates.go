package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"sayso/app/wire"
)

// Gate is a set of rules for an agent's tool calls.
type Gate struct {
	Name string
	// Keys are the names of the API keys that may call it.
	Keys []string
	Asking
	// MaxPending is how many questions one key may have open.
	MaxPending int
	Upstream   Upstream
	Rules      []Rule
	// Groups are all that the settings have.
	Groups wire.Groups
}

// Rule says what becomes of the calls that it matches.
type Rule struct {
	// Tools are globs. Without any, it is for every tool.
	Tools []string
	// When is its condition, or empty.
	When string
	Then Effect
	// Asking is complete: what the rule leaves out is its gate's.
	Asking
	// Source is where it stands in the file.
	Source string
}

// TakesAll reports whether no call gets past the rule.
func (r Rule) TakesAll() bool {
	return r.When == "" && (len(r.Tools) == 0 || slices.Contains(r.Tools, "*"))
}

// Effect is what a rule does with a call.
type Effect string

// The effects.
const (
	Allow Effect = "allow"
	Ask   Effect = "ask"
	Deny  Effect = "deny"
)

// Describe says what a rule with this effect does, and for Ask whom it asks.
func (e Effect) Describe(a Asking) string {
	if e != Ask {
		return string(e)
	}
	var people, policies []string
	for _, person := range a.Approvers {
		text := cmp.Or(person.Email, wire.GroupPrefix+person.Group)
		if person.Stage != nil {
			text += fmt.Sprint(" in stage ", *person.Stage)
		}
		if person.After > 0 {
			text += fmt.Sprint(" after ", person.After)
		}
		people = append(people, text)
	}
	for _, policy := range a.Policies {
		policies = append(policies, string(policy))
	}
	return fmt.Sprintf("ask %s (policy %s, for %s)", strings.Join(people, ", "), strings.Join(policies, ", "), wire.Duration(a.ExpiresIn))
}

// Upstream is the MCP server behind a gate: a Command with its Env, a URL with its Headers, or neither.
type Upstream struct {
	Command []string
	Env     map[string]Secret
	URL     string
	Headers map[string]Secret
}

// Exists reports whether there is one.
func (u Upstream) Exists() bool { return len(u.Command) > 0 || u.URL != "" }

// String names it for an admin. It leaves out a command's arguments and a URL's path, which may hold a secret.
func (u Upstream) String() string {
	if len(u.Command) > 1 {
		return u.Command[0] + " …"
	}
	if parsed, err := url.Parse(u.URL); err == nil && u.URL != "" {
		return parsed.Scheme + "://" + parsed.Host
	}
	return strings.Join(u.Command, "")
}

// Secret is a Text, or the File that holds one.
type Secret struct{ Text, File string }

// Read returns the text, without what an editor adds to a file.
func (s Secret) Read() (string, error) {
	if s.File == "" {
		return s.Text, nil
	}
	content, err := os.ReadFile(s.File)
	failed, hasPath := errors.AsType[*fs.PathError](err)
	if hasPath { // which may be the secret itself, put in the wrong one of two settings
		return "", fmt.Errorf("cannot read the file that it names: %w", failed.Err)
	}
	return strings.Trim(string(content), "\ufeff\r\n"), err
}

// NewGate returns a gate with the defaults.
func NewGate(name string) Gate {
	return Gate{Name: name, MaxPending: 20, Asking: Asking{Policies: []wire.Policy{wire.PolicyAny}, ExpiresIn: time.Hour}}
}

var gateName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`) })

// CheckGateName refuses a name that would not stand in a URL as it is.
func CheckGateName(name string) error {
	if !gateName().MatchString(name) {
		return fmt.Errorf("%q is no name for a gate: use up to 64 ASCII letters, digits, dots, hyphens and underscores", name)
	}
	return nil
}

// otherSyntax finds what is meant as a regular expression, a shell's pattern, or a coding agent's own form of a rule.
var otherSyntax = regexp.MustCompile(`[|()\[\]{}\s]|(^|_)\.\*`)

// CheckGlobs refuses one that would match no tool, and so leave a rule without effect.
func CheckGlobs(globs []string) error {
	if i := slices.IndexFunc(globs, otherSyntax.MatchString); i >= 0 {
		return fmt.Errorf("%q is no glob: list the tools' names, with * for any text and ? for any one character", globs[i])
	}
	return nil
}
