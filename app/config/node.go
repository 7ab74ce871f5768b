package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"sayso/app/fault"
)

// node is a value in a part of the file that nests. Reading it reports each mistake with its line and path.
type node struct {
	*yaml.Node
	loader *loader
	file   string
	// name is its own, and path that with those above it.
	name, path string
}

func (n node) source() string { return fmt.Sprintf("%s, line %d", n.file, n.Line) }

func (n node) fail(format string, args ...any) { n.check(fmt.Errorf(format, args...)) }

func (n node) check(err error) {
	if err != nil {
		n.loader.fail("%s: %s: %w", n.source(), n.path, err)
	}
}

func (n node) child(value *yaml.Node, name, path string) node {
	return node{Node: cmp.Or(value.Alias, value), loader: n.loader, file: n.file, name: name, path: path}
}

func (n node) isNull() bool { return n.Tag == "!!null" }

func (n node) members() (members []node) {
	if n.Kind != yaml.MappingNode {
		if !n.isNull() {
			n.fail("expected lines of name: value")
		}
		return nil
	}
	for pair := range slices.Chunk(n.Content, 2) {
		member := n.child(pair[1], pair[0].Value, n.path+"."+pair[0].Value)
		if slices.ContainsFunc(members, func(other node) bool { return other.name == member.name }) {
			member.fail("this is given twice")
		}
		members = append(members, member)
	}
	return members
}

// read hands each member to the reader of its name, and returns the names.
func (n node) read(fields map[string]func(node)) (given []string) {
	for _, member := range n.members() {
		read := fields[member.name]
		if member.name == "<<" {
			member.fail("YAML's merge is not read here: write the settings out")
			continue
		}
		if read == nil {
			nearest, _ := fault.Nearest(member.name, slices.Sorted(maps.Keys(fields)))
			member.fail("there is no such setting; the nearest is %s", nearest)
			continue
		}
		read(member)
		given = append(given, member.name)
	}
	return given
}

// items takes a single value for a list of one.
func (n node) items() (items []node) {
	switch {
	case n.isNull():
		return nil
	case n.Kind != yaml.SequenceNode:
		return []node{n}
	}
	for _, item := range n.Content {
		items = append(items, n.child(item, n.name, n.path))
	}
	return items
}

// filledList refuses an empty list, which would mean the same as leaving the setting out.
func (n node) filledList() []node {
	items := n.items()
	if len(items) == 0 {
		n.fail("this is empty: give it a value, or leave it out")
	}
	return items
}

// texts also splits at commas, as the other lists of the settings do.
func (n node) texts() (texts []string) {
	for _, item := range n.filledList() {
		texts = append(texts, parsed(item, listOf(asIs))...)
	}
	if len(texts) == 0 && len(n.loader.errs) == 0 {
		n.fail("this names nothing")
	}
	return texts
}

func (n node) exactText() string {
	if n.Kind != yaml.ScalarNode {
		n.fail("this takes one value; put it in quotes if it has any of : [ ] { }")
	} else if n.beginsWithTag() {
		n.fail("YAML drops a ! that begins a value: put the value in quotes")
	}
	return n.Value
}

// beginsWithTag looks at the file, since the node of "! args.force" is the same as that of "args.force".
func (n node) beginsWithTag() bool {
	if n.Line < 1 || n.Line > len(n.loader.lines) {
		return false
	}
	line := []rune(n.loader.lines[n.Line-1])
	return n.Column >= 1 && n.Column <= len(line) && tagAfterAnchor.MatchString(string(line[n.Column-1:]))
}

var tagAfterAnchor = regexp.MustCompile(`^(&\S+\s+)?!`)

func (n node) text() string {
	faults := len(n.loader.errs)
	text := strings.TrimSpace(n.exactText())
	if (text == "" || n.isNull()) && len(n.loader.errs) == faults {
		n.fail("this is empty: give it a value, or leave it out")
	}
	return text
}

func parsed[T any](n node, parse func(string) (T, error)) (value T) {
	text := n.text()
	if text == "" {
		return value
	}
	value, err := parse(text)
	n.check(err)
	return value
}
