package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sayso/app/wire"

	"go.yaml.in/yaml/v3"
)

const (
	groupsPath     = "groups"
	groupsVariable = "SAYSO_GROUPS_"
)

// givenGroup is a group's entries as they were written, and where.
type givenGroup struct {
	entries []string
	source  string
}

var groupName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN][\pL\pN.-]*$`) })

// readGroups reads the section that has a list for each name.
func (l *loader) readGroups(file string, section *yaml.Node) {
	if section.Kind != yaml.MappingNode && section.Tag != "!!null" {
		l.fail("%s, line %d: groups takes lines such as finance: [kim@example.org, lee@example.org]", file, section.Line)
		return
	}
	for pair := range slices.Chunk(section.Content, 2) {
		l.readGroup(fmt.Sprintf("%s, line %d", file, pair[0].Line), pair[0].Value, cmp.Or(pair[1].Alias, pair[1]))
	}
}

func (l *loader) readGroup(source, name string, list *yaml.Node) {
	_, twice := l.groups[wire.GroupName(name)]
	switch {
	case twice:
		l.fail("%s: the group %s is given twice", source, name)
	case list.Kind == yaml.MappingNode || slices.ContainsFunc(list.Content, isNested):
		l.fail("%s: the group %s takes a list of addresses, not further settings; put an entry that has a colon and a space in quotes", source, name)
	case list.Kind == yaml.SequenceNode: // its items stay apart, as a name may have a comma
		var entries []string
		for _, item := range list.Content {
			entries = append(entries, textOf(item))
		}
		l.groups[wire.GroupName(name)] = givenGroup{entries, source}
	default:
		l.groups[wire.GroupName(name)] = givenGroup{wire.SplitAddresses(textOf(list)), source}
	}
}

// readGroupVariable passes over an empty one, as with any setting.
func (l *loader) readGroupVariable(variable, name, list string) {
	if list != "" {
		l.groups[wire.GroupName(name)] = givenGroup{wire.SplitAddresses(list), variable}
	}
}

// finishGroups checks the groups, and puts their members in place of the names of groups.
func (l *loader) finishGroups(c *Config) {
	for _, name := range slices.Sorted(maps.Keys(l.groups)) {
		if !groupName().MatchString(name) {
			l.fail("%s: %q is no name for a group: use letters, digits, dots and hyphens", l.groups[name].source, name)
		}
		members, err := l.members(l.groups[name].entries, []string{name})
		if err != nil {
			l.fail("the group %s (from %s): %w", name, l.groups[name].source, err)
		}
		c.Groups = append(c.Groups, wire.Group{Name: name, Members: members})
	}
}

// members returns everyone whom a list stands for, once. within are the groups whose lists led to this one.
func (l *loader) members(entries, within []string) (members []wire.Member, err error) {
	for _, entry := range entries {
		found, err := l.entry(entry, within)
		if err != nil {
			return nil, err
		}
		for _, member := range found {
			if !slices.ContainsFunc(members, func(m wire.Member) bool { return m.Email == member.Email }) {
				members = append(members, member)
			}
		}
	}
	return members, nil
}

func (l *loader) entry(entry string, within []string) ([]wire.Member, error) {
	inner, isGroup := wire.NamedGroup(entry)
	group, known := l.groups[inner]
	name, address, isAddress := wire.ParseAddress(entry)
	switch {
	case strings.TrimSpace(entry) == "":
		return nil, nil
	case isGroup && !known:
		return nil, fmt.Errorf("there is no group %s", inner)
	case isGroup && slices.Contains(within, inner):
		return nil, fmt.Errorf("the group %s holds itself", inner)
	case isGroup:
		return l.members(group.entries, append(slices.Clip(within), inner))
	case !isAddress:
		return nil, fmt.Errorf(`%q is no address: use kim@example.org, "Kim Lee <kim@example.org>" or group:NAME`, entry)
	}
	return []wire.Member{{Name: name, Email: address}}, nil
}

// parseAddressOrGroup leaves a group's name for finishAdmin.
func parseAddressOrGroup(text string) (string, error) {
	if _, isGroup := wire.NamedGroup(text); isGroup {
		return text, nil
	}
	return parseAddress(text)
}
