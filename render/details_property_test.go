package render

import (
	"flag"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"sayso/render/jsontree"
)

// The functions here read details back from their HTML, by what a sighted person is shown and nothing else.

func hasClass(n *html.Node, class string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		return a.Key == "class" && slices.Contains(strings.Fields(a.Val), class)
	})
}

func childrenOf(n *html.Node) (elements []*html.Node) {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && child.Data != "link" && !hasClass(child, "offstage") {
			elements = append(elements, child)
		}
	}
	return elements
}

// readText returns the text in an element, with the characters that its marks name.
func readText(n *html.Node) string {
	switch {
	case n.Type == html.TextNode:
		return n.Data
	case hasClass(n, "offstage"):
		return ""
	case n.Data == "mark":
		code, _ := strconv.ParseInt(strings.TrimSuffix(strings.TrimPrefix(n.FirstChild.Data, "⟨U+"), "⟩"), 16, 32)
		return string(rune(code))
	}
	var text strings.Builder
	for child := range n.ChildNodes() {
		text.WriteString(readText(child))
	}
	return text.String()
}

func notesOf(listing *html.Node) string {
	parts := childrenOf(listing)
	if last := parts[len(parts)-1]; last.Data == "p" {
		return readText(last)
	}
	return ""
}

// readListing returns a listing's text. With the name of an element, it returns the side of a diff that lacks those lines.
func readListing(listing *html.Node, without string) string {
	pre := childrenOf(listing)[0]
	if pre.Data != "pre" {
		return ""
	}
	usualEnd := "\n"
	if strings.Contains(notesOf(listing), "CRLF") {
		usualEnd = "\r\n"
	}
	var text strings.Builder
	owedEnd := ""
	for _, line := range childrenOf(pre) {
		if line.Data == without {
			continue
		}
		content := strings.TrimSuffix(readText(line), "\n") // which cannot be seen
		if without != "" {
			content = content[len("+"):]
		}
		text.WriteString(owedEnd + content)
		owedEnd = usualEnd
		for _, part := range childrenOf(line) {
			if hasClass(part, "crlf") {
				text.WriteString("\r")
			}
			if hasClass(part, "break") {
				text.WriteString("\n")
				owedEnd = ""
			}
		}
	}
	return text.String()
}

func readSide(listing *html.Node, without string) *jsontree.Value {
	text := readListing(listing, without)
	if strings.Contains(notesOf(listing), "JSON") {
		return jsontree.Stored(text)
	}
	return jsontree.NewString(text)
}

// readValue returns the value in a cell, or nil if it is drawn as absent.
func readValue(cell *html.Node) *jsontree.Value {
	n := childrenOf(cell)[0]
	switch {
	case n.Data == "code":
		return jsontree.Stored(readText(n))
	case n.Data == "bdi":
		return jsontree.NewString(readText(n))
	case hasClass(n, "listing"):
		return readSide(n, "")
	case hasClass(n, "records"):
		return readTable(n)
	case hasClass(n, "numbered"):
		list := jsontree.NewArray()
		for _, row := range childrenOf(childrenOf(n)[0]) {
			list.Items = append(list.Items, readValue(childrenOf(row)[1]))
		}
		return list
	case hasClass(n, "members"):
		return readObject(n)
	}
	return nil
}

func readObject(table *html.Node) *jsontree.Value {
	object := jsontree.NewObject()
	for _, row := range childrenOf(childrenOf(table)[0]) {
		heading, cell := childrenOf(row)[0], childrenOf(row)[1]
		if !hasClass(row, "pair") {
			object.Set(readValue(heading).Text, readValue(cell))
			continue
		}
		for i, without := range []string{"ins", "del"} {
			key := childrenOf(childrenOf(heading)[i])[1]
			object.Set(readText(key), readSide(childrenOf(cell)[0], without))
		}
	}
	return object
}

func readTable(table *html.Node) *jsontree.Value {
	head, body := childrenOf(table)[1], childrenOf(table)[2]
	headings := childrenOf(childrenOf(head)[0])
	list := jsontree.NewArray()
	for _, row := range childrenOf(body) {
		object := jsontree.NewObject()
		for i, cell := range childrenOf(row) {
			if value := readValue(cell); value != nil {
				object.Set(readValue(headings[i]).Text, value)
			}
		}
		list.Items = append(list.Items, object)
	}
	return list
}

// deceptive is some of each kind of character that must never reach a page as itself.
const deceptive = "\x00\x1b\r\x7f\u0085\u00a0\u00ad\u061c\u200b\u200d\u200e\u2028\u202e\u2066\u2800\u3164\ufe0f\ufeff\U000e0041"

var (
	anyKey = rapid.SampledFrom([]string{
		"a", "b", "1", "", " a", "a\n", "<i>", "x\u202e", "command", "filePath",
		"old", "new", "Old", "before", "after", "old_string", "new_string", "newString", "old_before", "new_before", "new_after",
	})
	anyPiece = rapid.OneOf(
		rapid.SampledFrom([]string{"\n", "\n", "\r\n", " ", "\t", "a", "word"}),
		rapid.SampledFrom([]string{"-", "+", "@@\n", "--- a\n+++ b\n@@ -1 +1 @@\n", "*** Begin Patch\n", "/", "2027-01-01", "1", "null", `""`}),
		rapid.SampledFrom([]string{"</pre>", "&amp;", "⟨U+202E⟩", "↵", "·", "אב", "語"}),
		rapid.SampledFrom(strings.Split(deceptive, "")),
	)
	anyText = rapid.Map(rapid.SliceOfN(anyPiece, 0, 10), func(pieces []string) string { return strings.Join(pieces, "") })
)

func drawValue(t *rapid.T, depth int) *jsontree.Value {
	shapes := []string{"text", "text", "literal", "object", "pair", "list", "table"}
	if depth == 0 {
		shapes = shapes[:3]
	}
	object, list := jsontree.NewObject(), jsontree.NewArray()
	switch rapid.SampledFrom(shapes).Draw(t, "shape") {
	case "text":
		return jsontree.NewString(anyText.Draw(t, "text"))
	case "literal":
		return jsontree.Stored(rapid.SampledFrom([]string{"1", "-2.50", "true", "null", "[]", "{}"}).Draw(t, "literal"))
	case "pair":
		start := anyText.Draw(t, "start")
		object.Set("old_string", jsontree.NewString(start+anyText.Draw(t, "old")))
		object.Set("new_string", jsontree.NewString(start+anyText.Draw(t, "new")))
		return object
	case "object":
		for _, key := range rapid.SliceOfN(anyKey, 1, 8).Draw(t, "keys") {
			object.Set(key, drawValue(t, depth-1))
		}
		return object
	case "list":
		for range rapid.IntRange(1, 3).Draw(t, "items") {
			list.Items = append(list.Items, drawValue(t, depth-1))
		}
		return list
	}
	keys := rapid.SliceOfN(anyKey, 1, 5).Draw(t, "columns")
	for range rapid.IntRange(2, 3).Draw(t, "rows") {
		row := jsontree.NewObject()
		for _, key := range keys[rapid.IntRange(0, 1).Draw(t, "absent"):] {
			row.Set(key, drawValue(t, min(1, depth-1)))
		}
		list.Items = append(list.Items, row)
	}
	return list
}

func parseBody(t rapid.TB, page string) *html.Node {
	document, err := html.Parse(strings.NewReader("<body>" + page))
	if err != nil {
		t.Fatal(err)
	}
	return document.FirstChild.LastChild
}

// If the details can be read back, none are hidden or cut, and no two different ones are drawn alike.
func TestAnyDetailsCanBeReadBackFromThePage(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == seed.DefValue {
		_ = seed.Value.Set("1") // a number is always taken
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			details := drawValue(t, 3)
			page := drawn(t, Value(english, details))
			if got := readValue(parseBody(t, page)); !got.Equal(details) {
				t.Fatalf("%s reads as\n%s in\n%s", details.JSON(), got.JSON(), page)
			}
			for _, shown := range []string{page, PlainValue(details), PlainJSON(details)} {
				if strings.ContainsAny(shown, deceptive) {
					t.Fatalf("a character is unmarked in %q", shown)
				}
			}
		}
	})
}
