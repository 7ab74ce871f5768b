package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"sayso/app/fault"
)

// findFile returns the config file, or "". One that may be there but cannot be
// read counts: passing it over would silently lead to another data directory.
func findFile(from Sources) string {
	if named := cmp.Or(from.File, from.Env["SAYSO_CONFIG"]); named != "" {
		return named
	}
	for _, dir := range []string{userDir(from.Env, "XDG_CONFIG_HOME", ".config", "AppData"), "/etc/sayso"} {
		path := filepath.Join(dir, "config.yaml")
		if _, err := os.Lstat(path); dir != "" && (err == nil || errors.Is(err, fs.ErrPermission)) {
			return path
		}
	}
	return ""
}

func (l *loader) readFile(path string) {
	if path == "" {
		return
	}
	text, err := os.ReadFile(path)
	if err != nil {
		l.fail("cannot read the config file: %w\nRun this as a user who can read it, or name another with --config or SAYSO_CONFIG", err)
		return
	}
	l.lines = strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n")
	documents := yaml.NewDecoder(bytes.NewReader(text))
	for first := true; ; first = false {
		var doc yaml.Node
		switch err := documents.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return
		case err != nil:
			l.fail("cannot read the config file %s: %w\nUse plain spaces, not tabs or no-break ones, and put single quotes around a value with any of : # [ ] { } * & @ \\", path, err)
			return
		case first:
			l.readSection(path, "", doc.Content[0])
		case doc.Content[0].Tag != "!!null":
			l.fail("%s, line %d: remove the ---, since the settings after it would not count", path, doc.Line)
		}
	}
}

func (l *loader) readSection(file, prefix string, section *yaml.Node) {
	if section.Kind != yaml.MappingNode && (section.Tag != "!!null" || len(section.Content) > 0) {
		l.fail("%s, line %d: expected settings as lines of name: value", file, section.Line)
		return
	}
	for pair := range slices.Chunk(section.Content, 2) {
		path, value := prefix+pair[0].Value, cmp.Or(pair[1].Alias, pair[1])
		source := fmt.Sprintf("%s, line %d", file, pair[0].Line)
		known := slices.Contains(l.paths(), path)
		switch _, twice := l.values[path]; {
		case path == groupsPath:
			l.readGroups(file, value)
		case strings.HasPrefix(path, groupsPath+"."):
			l.readGroup(source, strings.TrimPrefix(path, groupsPath+"."), value)
		case path == gatesPath:
			l.readGates(node{Node: value, loader: l, file: file, path: path})
		case path == rolesPath:
			l.readRoles(node{Node: value, loader: l, file: file, path: path})
		case twice:
			l.fail("%s: %s is given twice", source, path)
		case path == topicsPath && value.Kind == yaml.MappingNode:
			l.readTopics(source, value)
		case known && (value.Kind == yaml.MappingNode || slices.ContainsFunc(value.Content, isNested)):
			l.fail("%s: %s takes a value, not further settings", source, path)
		case known:
			l.values[path] = given{textOf(value), source, value.Tag != "!!null"}
		case pair[1].Kind == yaml.MappingNode && len(value.Content) > 0, // not an alias, which may hold itself
			slices.ContainsFunc(l.paths(), func(p string) bool { return strings.HasPrefix(p, path+".") }):
			l.readSection(file, path+".", value)
		default:
			nearest, _ := fault.Nearest(path, append(l.paths(), groupsPath, gatesPath, rolesPath))
			l.fail("%s: there is no setting %s; the nearest is %s", source, path, nearest)
		}
	}
}

func isNested(item *yaml.Node) bool { return len(cmp.Or(item.Alias, item).Content) > 0 }

// textOf writes a list as the environment does.
func textOf(value *yaml.Node) string {
	value = cmp.Or(value.Alias, value)
	if value.Tag == "!!null" {
		return ""
	}
	var items []string
	for _, item := range value.Content {
		items = append(items, textOf(item))
	}
	return value.Value + strings.Join(items, ",")
}
