package render

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/a-h/templ"
	"github.com/go-json-experiment/json/jsontext"

	"sayso/render/jsontree"
	"sayso/render/listing"
)

// Value draws JSON as an approval's details are drawn. It belongs in an element of the class "details".
// Of the frame it needs only the Locale and the Assets.
func Value(f Frame, v *jsontree.Value) templ.Component {
	return orDense(f, func() templ.Component { return detail(f, v, keyHint{}) }, v)
}

// ValueDifference draws how two JSON values differ: two strings as Difference does, and others by their indented JSON.
// Either may be nil.
func ValueDifference(f Frame, before, after *jsontree.Value) templ.Component {
	return orDense(f, func() templ.Component { return listed(f, compareValues(before, after)) }, before, after)
}

func compareValues(before, after *jsontree.Value) textView {
	isText := func(v *jsontree.Value) bool { return v == nil || v.Is(jsontree.String) }
	if isText(before) && isText(after) {
		return textView{Listing: listing.Compare(before.Str(), after.Str())}
	}
	return textView{Listing: listing.Compare(indented(before), indented(after)), JSON: true}
}

func indented(v *jsontree.Value) string {
	if v == nil {
		return ""
	}
	text := jsontext.Value(v.JSON())
	// Indentation would make deeply nested values hundreds of times their size.
	if depthOf(v) <= deepestIndented {
		_ = text.Indent(jsontext.WithIndent("  ")) // it was just encoded
	}
	return string(text)
}

const deepestIndented = 10

// depthOf returns how many levels of filled lists and objects a value has.
func depthOf(v *jsontree.Value) int {
	depth := 0
	for _, item := range v.List() {
		depth = max(depth, 1+depthOf(item))
	}
	for _, m := range v.Members() {
		depth = max(depth, 1+depthOf(m.Value))
	}
	return depth
}

func isNested(v *jsontree.Value) bool { return len(v.Members())+len(v.List()) > 0 }

// commandWords end the keys whose values a machine reads: command, file_path, workDir.
var commandWords = strings.Fields(`command commands cmd cmdline args argv script sql query regex pattern glob
	path paths filepath file files filename dir directory cwd workdir url uri`)

// commandStart matches the start of a path or of SQL, under whatever key.
var commandStart = regexp.MustCompile(`^(\.{0,2}/\S|~/|[A-Za-z]:\\|(SELECT|INSERT|UPDATE|DELETE|DROP|ALTER|CREATE|TRUNCATE|GRANT|REVOKE) )`)

var patchWords = strings.Fields(`patch patches diff diffs`)

// keyHint is what a key says of the text under it.
type keyHint struct{ command, patch bool }

func hintOf(key string) keyHint {
	words := wordsOfKey(key)
	if len(words) == 0 {
		return keyHint{}
	}
	last := words[len(words)-1]
	return keyHint{command: key == "code" || slices.Contains(commandWords, last), patch: slices.Contains(patchWords, last)}
}

// isListed is true of a string that is drawn in monospace: a command, or text in which line breaks or runs of spaces count.
func isListed(v *jsontree.Value, hint keyHint) bool {
	text := v.Str()
	return text != "" && (hint.command || strings.ContainsAny(text, "\n\t") || strings.Contains(text, "  ") || commandStart.MatchString(text))
}

func viewOfText(text string, hint keyHint) textView {
	view := textView{Listing: listing.Of(text)}
	if view.isDiff() {
		view.MayRun = !hint.patch
	} else {
		view.Command = hint.command || len(view.Lines) == 1 || commandStart.MatchString(text)
	}
	return view
}

func viewOfPair(before, after jsontree.Member) textView {
	view := compareValues(before.Value, after.Value)
	view.Command = !view.JSON && hintOf(before.Key).command
	return view
}

// wordsOfKey splits old_string, oldString and "Old string" alike, into lower case.
func wordsOfKey(key string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range key {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return r == ' ' || r == '_' || r == '-' })
}

// entry is a row of an object: one member, or two that are the old and the new state of one thing.
type entry struct {
	jsontree.Member
	New *jsontree.Member // nil unless it is a pair
}

// entriesOf returns an object's members in order. A pair stands where its old member does.
func entriesOf(v *jsontree.Value) []entry {
	members := v.Members()
	names := make([][]string, len(members))
	unpaired := map[string]int{}
	for i, m := range members {
		names[i] = wordsOfKey(m.Key)
		unpaired[strings.Join(names[i], " ")] = i
	}
	entries := make([]entry, len(members))
	taken := make([]bool, len(members))
	for i, m := range members {
		entries[i].Member = m
		name := counterpart(names[i])
		j, found := unpaired[name]
		if name != "" && found && readsAsDiff(m.Value, members[j].Value) {
			entries[i].New, taken[j] = &members[j], true
			delete(unpaired, name)
		}
	}
	shown := entries[:0]
	for i, e := range entries {
		if !taken[i] {
			shown = append(shown, e)
		}
	}
	return shown
}

// runWords are those with which before and after say when something runs: run_before, hookAfter.
var runWords = strings.Fields(`command commands cmd script scripts sql run exec hook hooks`)

// counterpart returns the words of the key that would hold the new state, or "" if these do not name an old one.
func counterpart(words []string) string {
	if slices.Contains(words, "new") || slices.Contains(words, "after") { // so that no member is in two pairs
		return ""
	}
	i := slices.Index(words, "old")
	if i >= 0 {
		return strings.Join(slices.Concat(words[:i], []string{"new"}, words[i+1:]), " ")
	}
	// Both before_script and after_script run, and a diff would say that the first is removed.
	last := len(words) - 1
	runs := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(runWords, word) })
	if last < 0 || words[last] != "before" || runs {
		return ""
	}
	return strings.Join(slices.Concat(words[:last], []string{"after"}), " ")
}

var loneDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d([T ][\d:.Z+-]+)?$`)

// readsAsDiff leaves out numbers, which read better side by side, and dates, with which before and after are a range.
func readsAsDiff(before, after *jsontree.Value) bool {
	if before.Is(jsontree.String) && after.Is(jsontree.String) {
		return !loneDate.MatchString(before.Text) || !loneDate.MatchString(after.Text)
	}
	return before.Kind == after.Kind && (isNested(before) || isNested(after))
}
