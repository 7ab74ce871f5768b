// Package gate stands between an agent and its tools. A call runs only if a rule allows it or people
// approved exactly that call, an approval runs it once, and every failure blocks.
package gate

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sayso/app/condition"
	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/store"
)

// Gate is a gate's settings with its rules compiled.
type Gate struct {
	config.Gate
	// Show, if it is set, brings a person a link that no mail carries. It is for a gate on that person's own machine.
	Show func(link string) error
	// Folder is where such a gate's upstream runs, which is the agent's choice.
	Folder string

	rules []rule
	// terms is a hash of the settings, by which a held call shows whether they have changed since. Serve sets it.
	terms []byte
}

type rule struct {
	config.Rule
	number int // from 1
	tools  *regexp.Regexp
	when   *condition.Condition // nil without one
}

// Compile returns a gate that is ready for calls.
func Compile(settings config.Gate) (*Gate, error) {
	g := &Gate{Gate: settings}
	var errs []error
	for i, given := range settings.Rules {
		when, err := condition.Compile(given.When)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: gates.%s.rules.when: %w", given.Source, g.Name, err))
		}
		g.rules = append(g.rules, rule{Rule: given, number: i + 1, tools: compileGlobs(given.Tools), when: when})
	}
	return g, errors.Join(errs...)
}

// compileGlobs takes * for any text, slashes too, and ? for any one character.
func compileGlobs(globs []string) *regexp.Regexp {
	if len(globs) == 0 {
		globs = []string{"*"}
	}
	var patterns []string
	for _, glob := range globs {
		patterns = append(patterns, strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(glob, "\uFFFD"))))
	}
	return regexp.MustCompile(`^(?s:` + strings.Join(patterns, "|") + `)$`)
}

// IdleGlobs returns the rules' globs that match none of these tools.
func (g *Gate) IdleGlobs(tools []string) (idle []string) {
	for _, r := range g.rules {
		for _, glob := range r.Tools {
			if !slices.ContainsFunc(tools, compileGlobs([]string{glob}).MatchString) {
				idle = append(idle, glob)
			}
		}
	}
	return idle
}

// Set is the gates of one server.
type Set []*Gate

// CompileAll is Compile for all the gates of the settings.
func CompileAll(settings []config.Gate) (Set, error) {
	var gates Set
	var errs []error
	for _, given := range settings {
		g, err := Compile(given)
		gates, errs = append(gates, g), append(errs, err)
	}
	return gates, errors.Join(errs...)
}

// Find returns the gate that has a name.
func (gates Set) Find(name string) (*Gate, error) {
	i := slices.IndexFunc(gates, func(g *Gate) bool { return g.Name == name })
	if i < 0 {
		return nil, fault.New(fault.NotFound, "There is no gate named %.100q here. The operator sets one up under gates in the config file of sayso serve.", name)
	}
	return gates[i], nil
}

// Lists reports whether a key with this name may call the gate. Keys' names are the same in any case.
func (g *Gate) Lists(keyName string) bool { return slices.Contains(g.Keys, g.spellingOf(keyName)) }

// spellingOf returns a key's name as the gate's settings have it, which is how its conditions know it.
func (g *Gate) spellingOf(keyName string) string {
	for _, name := range g.Keys {
		if store.SameKeyName(name, keyName) {
			return name
		}
	}
	return keyName
}

func (g *Gate) admit(key store.Key) error {
	if !g.Lists(key.Name) {
		return fault.New(fault.Forbidden, "The key %q may not call the gate %s. The operator lists those that may in gates.%[2]s.keys.", key.Name, g.Name)
	}
	return nil
}

// ownKey is the built-in key that a gate's approvals belong to. So the agent cannot read, change or close them.
func (g *Gate) ownKey() store.Key {
	return store.Key{ID: "key_gate_" + strings.ToLower(g.Name), Name: wire.GateKeyPrefix + g.Name}
}
