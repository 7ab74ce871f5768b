package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/http/httpguts"

	"sayso/app/wire"
)

const gatesPath = "gates"

// readGates reads the section that has the settings of each gate. It is only in the file.
func (l *loader) readGates(section node) {
	for _, entry := range section.members() {
		l.readGate(entry)
	}
}

func (l *loader) readGate(n node) {
	g := NewGate(n.name)
	n.check(CheckGateName(g.Name))
	if slices.ContainsFunc(l.gates, func(other Gate) bool { return strings.EqualFold(other.Name, g.Name) }) {
		n.fail("this gate is given twice")
	}
	var rules []node
	fields := l.askingFields(&g.Asking)
	maps.Copy(fields, map[string]func(node){
		"keys":        func(n node) { g.Keys = n.texts() },
		"max_pending": func(n node) { g.MaxPending = parsed(n, between(1, 1000)) },
		"command":     func(n node) { g.Upstream.Command = readCommand(n) },
		"env":         func(n node) { g.Upstream.Env = readSecrets(n, isVariableName) },
		"url":         func(n node) { g.Upstream.URL = parsed(n, parseWebURL) },
		"headers":     func(n node) { g.Upstream.Headers = readSecrets(n, httpguts.ValidHeaderFieldName) },
		"rules":       func(n node) { rules = n.items() },
	})
	n.read(fields)
	for _, rule := range rules {
		if slices.ContainsFunc(g.Rules, Rule.TakesAll) && len(l.errs) == 0 {
			rule.fail("no call reaches this rule, since one before it takes them all")
		}
		g.Rules = append(g.Rules, l.readRule(rule, g.Asking))
	}
	if problem := g.problem(); problem != "" && len(l.errs) == 0 {
		n.fail("%s", problem)
	}
	l.gates = append(l.gates, g)
}

// problem says which of a gate's settings do not go together, or returns "".
func (g Gate) problem() string {
	u := g.Upstream
	switch {
	case len(g.Keys) == 0:
		return "list the API keys that may call it, such as keys: [coding-agent]"
	case len(g.Approvers) == 0 && g.asksOwnApprovers():
		return "list who is asked, such as approvers: [kim@example.org]"
	case len(u.Command) > 0 && u.URL != "":
		return "give command or url, not both"
	case len(u.Env) > 0 && len(u.Command) == 0:
		return "env goes with command"
	case len(u.Headers) > 0 && u.URL == "":
		return "headers go with url"
	}
	return ""
}

// asksOwnApprovers reports whether any call can come to the gate's approvers: it matches no rule, or a condition fails.
func (g Gate) asksOwnApprovers() bool {
	for _, rule := range g.Rules {
		if rule.When != "" || rule.Then == Ask && len(rule.Approvers) == 0 {
			return true
		}
		if rule.TakesAll() {
			return false
		}
	}
	return true
}

func (l *loader) readRule(n node, ofGate Asking) Rule {
	rule := Rule{Asking: ofGate, Source: n.source()}
	asking := l.askingFields(&rule.Asking)
	fields := maps.Clone(asking)
	maps.Copy(fields, map[string]func(node){
		"tools": func(n node) { rule.Tools = readGlobs(n) },
		"when":  func(n node) { rule.When = n.text() },
		"then":  func(n node) { rule.Then = Effect(parsed(n, oneOf(string(Allow), string(Ask), string(Deny)))) },
	})
	given := n.read(fields)
	if !slices.Contains(given, "then") {
		n.fail("say what the rule does, with then: allow, ask or deny")
	}
	for _, name := range given {
		if asking[name] != nil && rule.Then != Ask {
			n.fail("%s goes only with then: ask", name)
		}
	}
	return rule
}

func readGlobs(n node) []string {
	globs := n.texts()
	n.check(CheckGlobs(globs))
	return globs
}

func (l *loader) askingFields(a *Asking) map[string]func(node) {
	return map[string]func(node){
		"approvers":  func(n node) { a.Approvers = l.readApprovers(n) },
		"policy":     func(n node) { a.Policies = readPolicies(n) },
		"expires_in": func(n node) { a.ExpiresIn = parsed(n, parseDuration) },
	}
}

func readPolicies(n node) (policies []wire.Policy) {
	for _, item := range n.filledList() {
		if item.Kind == yaml.MappingNode {
			item.read(map[string]func(node){"n": func(count node) { item = count }})
		}
		policies = append(policies, parsed(item, wire.ParsePolicy))
	}
	return policies
}

func (l *loader) readApprovers(n node) (people []wire.Recipient) {
	for _, item := range n.filledList() {
		if item.Kind == yaml.MappingNode {
			people = append(people, l.readApprover(item))
			continue
		}
		for _, entry := range wire.SplitAddresses(item.text()) {
			people = append(people, wire.Recipient{Email: entry})
			l.approvers = append(l.approvers, givenApprover{entry, item})
		}
	}
	return people
}

func (l *loader) readApprover(n node) (person wire.Recipient) {
	n.read(map[string]func(node){
		"name":      func(n node) { person.Name = n.text() },
		"email":     func(n node) { person.Email = n.text() },
		"group":     func(n node) { person.Group = n.text() },
		"locale":    func(n node) { person.Locale = n.text() },
		"time_zone": func(n node) { person.TimeZone = n.text() },
		"stage":     func(n node) { person.Stage = new(parsed(n, between(1, 10))) },
		"after":     func(n node) { person.After = wire.Duration(parsed(n, parseDuration)) },
	})
	if (person.Email == "") == (person.Group == "") {
		n.fail("give an approver either an email or a group")
		return person
	}
	l.approvers = append(l.approvers, givenApprover{cmp.Or(person.Email, wire.GroupPrefix+person.Group), n})
	return person
}

// givenApprover is an address or a group, which can be checked only once all groups have been read.
type givenApprover struct {
	entry string
	at    node
}

func (l *loader) finishGates(c *Config) {
	for _, approver := range l.approvers {
		_, err := l.entry(approver.entry, nil)
		approver.at.check(err)
	}
	c.Gates = l.gates
	for i := range c.Gates {
		c.Gates[i].Groups = c.Groups
	}
}

func readCommand(n node) (words []string) {
	if n.Kind == yaml.ScalarNode && strings.Contains(n.Value, " ") {
		n.fail("write the command as a list of its words, such as [npx, some-mcp-server]")
	}
	for _, item := range n.filledList() {
		words = append(words, item.exactText())
	}
	return words
}

func isVariableName(name string) bool { return name != "" && !strings.ContainsAny(name, "=\x00") }

func readSecrets(n node, isName func(string) bool) map[string]Secret {
	secrets := map[string]Secret{}
	for _, entry := range n.members() {
		if !isName(entry.name) {
			entry.check(fmt.Errorf("%q cannot be a name here", entry.name))
		}
		if entry.Kind != yaml.MappingNode {
			secrets[entry.name] = Secret{Text: entry.exactText()}
			continue
		}
		given := entry.read(map[string]func(node){"file": func(n node) { secrets[entry.name] = Secret{File: n.text()} }})
		if len(given) == 0 {
			entry.fail("give a text, or {file: PATH}")
		}
	}
	return secrets
}
