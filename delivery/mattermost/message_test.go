package mattermost

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	renderer "github.com/yuin/goldmark/v2/renderer/html"

	"sayso/delivery"
	"sayso/delivery/carrier"
	"sayso/delivery/carrier/carriertest"
)

var tag = regexp.MustCompile(`<[^>]*>`)

// rendered returns the tags and the text that a real Markdown parser makes of a message.
func rendered(t *testing.T, message string) (tags, text string) {
	t.Helper()
	var page bytes.Buffer
	tree := parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse([]byte(message))
	if err := renderer.New(renderer.WithExtensions(extension.NewGFMHTMLRenderer())).Render(&page, []byte(message), tree); err != nil {
		t.Fatal(err)
	}
	return strings.Join(tag.FindAllString(page.String(), -1), ""), html.UnescapeString(tag.ReplaceAllString(page.String(), ""))
}

func FuzzWordsAreNoMarkdown(f *testing.F) {
	for _, seed := range carriertest.Tricks() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, words string) {
		line := carriertest.Visible(carrier.Fit(delivery.Notice{Title: words}, func(delivery.Notice) bool { return true }).Title)
		message := markdown(carriertest.Saying(words))
		tags, text := rendered(t, message)
		wantTags, _ := rendered(t, markdown(carriertest.Saying("plain")))
		if line != "" && tags != wantTags || utf8.RuneCountInString(message) > maxRunes {
			t.Errorf("%q became %q, with %s", words, message, tags)
		}
		if len(words) < 100 && !strings.HasPrefix(carriertest.Visible(text), line+"\n"+line+"\n"+line+": "+line+"\n") && line != "" {
			t.Errorf("%q reads as %q", words, text)
		}
	})
}
