package render

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/a-h/templ"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/render/locale"
)

var english = Frame{Locale: locale.NewSet().Pick(), Assets: NewAssets("", Logo{})}

func drawn(t rapid.TB, c templ.Component) string {
	t.Helper()
	page, err := templ.ToGoHTML(templ.InitializeContext(context.Background()), c)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func attachedText(text string) templ.Component {
	return attachmentContent(english, Attachment{Name: "a.txt", Text: text}, "end")
}

func TestHowAValueIsLaidOut(t *testing.T) {
	signs := []struct{ layout, html string }{
		{"table", `class="records"`}, {"pair", `class="pair"`}, {"diff", `data-gutter="sign"`}, {"command", `class="spaces"`}, {"lines", "<pre"},
	}
	for details, want := range map[string]string{
		`{"note":"Two words","amount":5}`:                         "",
		`{"command":"ls -l"}`:                                     "command",
		`{"args":["a b"]}`:                                        "command",
		`{"filePath":"a.go"}`:                                     "lines",
		`{"target":"/etc/my hosts"}`:                              "command",
		`"DROP TABLE t"`:                                          "command",
		`{"note":"two  spaces"}`:                                  "command",
		`{"body":"Dear Kim,\nthank you.\n"}`:                      "lines",
		`{"command":"@@ -1 +1 @@\n-a b\n+c"}`:                     "diff",
		`{"old_string":"a","new_string":"b"}`:                     "pair",
		`{"newText":"a","oldText":""}`:                            "pair",
		`{"role_before":["a"],"role_after":[]}`:                   "pair",
		`{"edits":[{"old":"a","new":"b"},{"old":"c","new":"d"}]}`: "pair",
		`{"before":"a","after":"b"}`:                              "pair",
		`{"before_script":"rm -r x","after_script":"ls"}`:         "command",
		`{"beforeDeploy":["a"],"afterDeploy":["b"]}`:              "",
		`{"run_before":"a","run_after":"b"}`:                      "",
		`{"before":1,"after":2}`:                                  "",
		`{"before":null,"after":"a"}`:                             "",
		`{"after":"2027-01-01","before":"2027-02-01T10:00Z"}`:     "",
		`{"old_name":"a","new_price":"b"}`:                        "",
		`[{"a":1,"b":2},{"b":3,"a":[4]}]`:                         "table",
		`[{"a":1,"b":2,"c":3},{"a":1,"b":2}]`:                     "table",
		`[{"a":[1],"b":[2]},{"a":[3],"b":[4]}]`:                   "",
		`[{"a":1}]`:                                               "",
		`[{"a":1},{"b":2}]`:                                       "",
		`[{"a":1},2]`:                                             "",
		`[{"a":[[1]]},{"a":2}]`:                                   "",
	} {
		page, got := drawn(t, Value(english, jsontree.Stored(details))), ""
		for _, sign := range signs {
			if got == "" && strings.Contains(page, sign.html) {
				got = sign.layout
			}
		}
		if got != want {
			t.Errorf("%s is laid out as %q, want %q", details, got, want)
		}
	}
}

// heard returns what a screen reader is given of a component.
func heard(t *testing.T, c templ.Component) string {
	var words []string
	for n := range parseBody(t, drawn(t, c)).Descendants() {
		isHidden := len(n.Parent.Attr) > 0 && n.Parent.Attr[0].Key == "aria-hidden"
		if n.Type == html.TextNode && !isHidden {
			words = append(words, strings.Fields(n.Data)...)
		}
	}
	return strings.Join(words, " ")
}

func TestADifferenceCanBeHeard(t *testing.T) {
	const counts = " 1 line removed · 1 line added"
	for _, c := range []struct{ before, after, want string }{
		{"a\nb", "a\nc", "a Removed: b Added: c" + counts},
		{"a", "a\n", "Removed: a Added: a line break" + counts},
		{"a\r\nb", "a\nb", "Removed: a CRLF Added: a b" + counts},
		{"\ta", "    a ", "Removed: 1 tab a Added: 4 spaces a 1 space" + counts},
		{"a\r\nb", "a\r\nb", "a b No difference · Windows line breaks (CRLF)"},
		{"", "", "(empty)"},
	} {
		if got := heard(t, Difference(english, c.before, c.after)); got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestWhatCouldDeceiveInALineIsNamed(t *testing.T) {
	for want, c := range map[string]templ.Component{
		"a ⟨0xFF⟩ b":            attachedText("a\xffb"),
		"safe ⟨U+000D⟩ rm":      attachedText("safe\rrm"),
		"⟨U+27E8⟩ U+202E⟩":      attachedText("⟨U+202E⟩"),
		"⟨U+27E8⟩ 0xFF⟩":        attachedText("⟨0xFF⟩"),
		"command rm ⟨U+00B7⟩ x": Value(english, jsontree.Stored(`{"command":"rm·x"}`)),
	} {
		if got := heard(t, c); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnEditOfSeveralLinesIsADifference(t *testing.T) {
	got := heard(t, edits(english, []form.Edit{{Label: "Text", From: "a\nb\n", To: "a\nc\n"}}))
	if !strings.Contains(got, "a Removed: b line break Added: c line break") {
		t.Errorf("got %q", got)
	}
	if got := visible("a\r\nb\r\n"); got != "a\nb↵CRLF" {
		t.Errorf("got %q", got)
	}
}

func TestAPatchThatMayBeAScriptHasAWarning(t *testing.T) {
	for key, want := range map[string]bool{"command": true, "content": true, "patch": false, "gitDiff": false} {
		details := jsontree.Stored(`{"` + key + `":"*** Begin Patch\n-x; rm -rf ~\n*** End Patch"}`)
		if got := strings.Contains(heard(t, Value(english, details)), "If a shell runs this"); got != want {
			t.Errorf("under %s there is a warning: %t", key, got)
		}
	}
}

func TestAHunkThatIsLongerThanItSaysHasAWarning(t *testing.T) {
	for header, want := range map[string]bool{"@@ -1 +1 @@": true, "@@ -1 +1,2 @@": false, "@@": false} {
		patch := jsontree.NewString(header + "\n-a\n+b\n+requireAdmin()\n")
		if got := strings.Contains(heard(t, Value(english, patch)), "may skip"); got != want {
			t.Errorf("under %s there is a warning: %t", header, got)
		}
	}
}

func TestAValueThatWasAbsentIsAdded(t *testing.T) {
	if got := heard(t, ValueDifference(english, nil, jsontree.Stored(`5`))); got != "Added: 5 1 line added · Shown as JSON" {
		t.Errorf("got %q", got)
	}
}

func TestAPageLinksTheStyleSheetOnce(t *testing.T) {
	page := drawn(t, templ.Join(attachedText("a"), Difference(english, "a", "b"), Value(english, jsontree.Stored(`"/a"`))))
	if got := strings.Count(page, "details.css"); got != 1 {
		t.Errorf("it is linked %d times", got)
	}
}

func TestPlainValue(t *testing.T) {
	details := `{"to":"ac\u202eme\udb40\udc41","n":[1,{}],"content":"a \r\n\tb↵\r\n","old":"x\ny","new":"x\nz\n","before":"p","after":"q"}`
	want := `{
  "to": "ac\u202eme\udb40\udc41",
  "n": [
    1,
    {}
  ],
  "content": """ CRLF
   | a⟨U+0020⟩
   | 	b⟨U+21B5⟩↵CRLF
  """,
  -"old" +"new": """
   | x
  -| y
  +| z↵
  """,
  "before": "p",
  "after": "q"
}`
	if got := PlainValue(jsontree.Stored(details)); got != want {
		t.Errorf("got\n%s", got)
	}
}

// largestDetails returns details of several shapes, each nearly as large as a request may be.
func largestDetails() map[string]*jsontree.Value {
	var before, after, rows strings.Builder
	for i := range 11_000 {
		fmt.Fprintf(&before, `\t\ttotal += price(items[%d], rate)\n`, i)
		fmt.Fprintf(&after, `\t\ttotal += price(items[%d], rate)\n`, i+i%2*20_000)
		fmt.Fprintf(&rows, `,{"date":"2027-03-01","who":"Bolt","kind":"Taxi","why":"Airport","amount":%d}`, i)
	}
	return map[string]*jsontree.Value{
		"file":        jsontree.Stored(`"` + before.String() + after.String() + `"`),
		"pair":        jsontree.Stored(`{"old":"` + before.String() + `","new":"` + after.String() + `"}`),
		"table":       jsontree.Stored(`[` + rows.String()[1:] + `]`),
		"dense lines": jsontree.Stored(`{"old":"` + strings.Repeat(`a\n\n`, 100_000) + `","new":"` + strings.Repeat(`\na\na`, 80_000) + `"}`),
		"dense items": jsontree.Stored(`{"` + strings.Repeat("k", 500_000) + `":[0` + strings.Repeat(`,"a"`, 120_000) + `]}`),
		"dense marks": jsontree.NewString(strings.Repeat("\x7f", 990_000)),
	}
}

func TestTheLargestDetailsAreWholeOnAPageOfBoundedSize(t *testing.T) {
	for name, details := range largestDetails() {
		page := drawn(t, Value(english, details))
		if dense := strings.Contains(page, "too large to lay out"); dense != strings.HasPrefix(name, "dense") {
			t.Errorf("%s is dense: %t", name, dense)
		}
		if len(page) > 6<<20 || !strings.Contains(page, "details.css") {
			t.Errorf("%s takes %d bytes, or lacks its style", name, len(page))
		}
		if !readValue(parseBody(t, page)).Equal(details) {
			t.Errorf("%s cannot be read back", name)
		}
	}
}

func TestADifferenceOfTooManyLinesIsWhole(t *testing.T) {
	before := strings.Repeat("\n", mostElements)
	listing := childrenOf(parseBody(t, drawn(t, Difference(english, before, "a"))))[0]
	if readSide(listing, "ins").Text != before || readSide(listing, "del").Text != "a" || len(childrenOf(childrenOf(listing)[0])) != 2 {
		t.Error("it is not the JSON of the two texts")
	}
}

func BenchmarkTheLargestDetails(b *testing.B) {
	for name, details := range largestDetails() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				drawn(b, Value(english, details))
			}
		})
	}
}
