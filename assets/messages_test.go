package assets_test

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sayso/assets"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"
)

// message is a text by plural form. One that counts nothing has only the form "".
type message map[string]string

func (m *message) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*m = message{"": text}
		return nil
	}
	return json.Unmarshal(data, (*map[string]string)(m))
}

func (m message) counts() bool { return m["other"] != "" }

func (m message) general() string { return m[""] + m["other"] }

var placeholder = regexp.MustCompile(`\{\{\.(\w+)\}\}`)

func placeholders(text string) (names []string) {
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// messagesOf returns all of a language's messages, by id.
func messagesOf(t *testing.T, lang string) map[string]message {
	t.Helper()
	all := map[string]message{}
	files, _ := fs.Glob(assets.Messages, "messages/"+lang+"/*.json")
	for _, file := range files {
		var messages map[string]message
		data, _ := assets.Messages.ReadFile(file)
		if err := json.Unmarshal(data, &messages); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		for id, m := range messages {
			if all[id] != nil {
				t.Errorf("%s defines %s again", file, id)
			}
			all[id] = m
		}
	}
	return all
}

func TestEveryLanguageHasEveryMessage(t *testing.T) {
	english := messagesOf(t, "en")
	folders, _ := assets.Messages.ReadDir("messages")
	if len(folders) < 8 {
		t.Errorf("got %d languages, want at least 8", len(folders))
	}
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			own := messagesOf(t, folder.Name())
			for id, original := range english {
				if m := own[id]; m != nil {
					checkTranslation(t, language.Make(folder.Name()), id, m, original)
				} else if id != "date.american" { // only English is written that way
					t.Errorf("%s is missing", id)
				}
			}
			for id := range own {
				if english[id] == nil {
					t.Errorf("%s is not in English", id)
				}
			}
		})
	}
}

func checkTranslation(t *testing.T, lang language.Tag, id string, m, original message) {
	t.Helper()
	if m.counts() != original.counts() {
		t.Errorf("%s must have plural forms if, and only if, English does", id)
		return
	}
	want := placeholders(original.general())
	for form, text := range m {
		got := placeholders(text)
		if form == "one" { // it may say "a problem"
			got = placeholders(text + "{{.Count}}")
		}
		if text == "" || !slices.Equal(got, want) {
			t.Errorf("%s is %q, want a text with the placeholders %q", id, text, want)
		}
	}
	// go-i18n knows CLDR's plural rules, and reports a form that is missing or a template that is broken.
	bundle := i18n.NewBundle(lang)
	bundle.MustAddMessages(lang, &i18n.Message{ID: id, Zero: m["zero"], One: m["one"], Two: m["two"], Few: m["few"], Many: m["many"], Other: m.general()})
	counts := []any{nil}
	if m.counts() {
		counts = []any{0, 1, 2, 3, 5, 11, 21, 100, 1_000_000}
	}
	for _, count := range counts {
		config := &i18n.LocalizeConfig{MessageID: id, PluralCount: count, TemplateData: map[string]any{"Day": 1}}
		if _, err := i18n.NewLocalizer(bundle, lang.String()).Localize(config); err != nil {
			t.Errorf("%s, counting %v: %v", id, count, err)
		}
	}
}

func TestEveryMessageInTheSourceIsDefined(t *testing.T) {
	english := messagesOf(t, "en")
	positions, calls := token.NewFileSet(), 0
	for _, name := range sourceFiles(t) {
		file, err := parser.ParseFile(positions, name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			var fault string
			if call, ok := node.(*ast.CallExpr); ok && isTranslation(call) {
				calls++
				fault = faultOfCall(english, call)
			} else if strings.HasPrefix(filepath.ToSlash(name), "../render/") {
				fault = faultOfLiteral(english, literal(node))
			}
			if fault != "" {
				t.Errorf("%s: %s", positions.Position(node.Pos()), fault)
			}
		}
	}
	if calls == 0 {
		t.Error("found no use of a message")
	}
}

func sourceFiles(t *testing.T) (names []string) {
	t.Helper()
	for _, root := range []string{"../app", "../render"} {
		err := filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				names = append(names, name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return names
}

func literal(node ast.Node) (text string) {
	if l, ok := node.(*ast.BasicLit); ok && l.Kind == token.STRING {
		text, _ = strconv.Unquote(l.Value)
	}
	return text
}

// isTranslation is true of x.T("id", …).
func isTranslation(call *ast.CallExpr) bool {
	method, ok := call.Fun.(*ast.SelectorExpr)
	return ok && method.Sel.Name == "T" && len(call.Args) > 0 && literal(call.Args[0]) != ""
}

func faultOfCall(english map[string]message, call *ast.CallExpr) string {
	id := literal(call.Args[0])
	if english[id] == nil {
		return id + " is not defined"
	}
	for _, name := range placeholders(english[id].general()) {
		if !call.Ellipsis.IsValid() && !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return literal(arg) == name }) {
			return id + " is not given its " + name
		}
	}
	return ""
}

var idLike = regexp.MustCompile(`^([a-z]+\.)[\w.]*$`)

// faultOfLiteral catches the ids that reach T through a variable: a text that starts like one must be one, or begin one.
func faultOfLiteral(english map[string]message, text string) string {
	begins := func(prefix string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(english)), func(id string) bool { return strings.HasPrefix(id, prefix) })
	}
	match := idLike.FindStringSubmatch(text)
	isFile := slices.Contains([]string{".js", ".css", ".json"}, path.Ext(text))
	if match != nil && !isFile && begins(match[1]) && !begins(text) {
		return text + " is not defined"
	}
	return ""
}
