package render

import (
	"context"
	"fmt"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/a-h/templ"

	"sayso/render/listing"
)

// isUnseen is true of a character that draws nothing, passes for a space, or
// reorders its neighbours. In what is approved, none may go unnoticed.
func isUnseen(r rune) bool {
	if r < utf8.RuneSelf {
		return r != '\n' && unicode.IsControl(r)
	}
	blank := r == '\u2800' || r == '\ufffc'
	return blank || !unicode.IsPrint(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

func codePoint(r rune) string { return fmt.Sprintf("⟨%U⟩", r) }

// markUnseen calls plain for the stretches of a text that can be seen, and marked with the name of each character between them.
// It also marks bytes that are not UTF-8, and the bracket of a text that spells out such a name.
func markUnseen(text string, plain, marked func(string)) {
	start := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		name := ""
		switch {
		case r == utf8.RuneError && size == 1:
			name = fmt.Sprintf("⟨0x%X⟩", text[i])
		case isUnseen(r), strings.HasPrefix(text[i:], "⟨U+"), strings.HasPrefix(text[i:], "⟨0x"):
			name = codePoint(r)
		}
		if name != "" {
			plain(text[start:i])
			marked(name)
			start = i + size
		}
		i += size
	}
	plain(text[start:])
}

// mark is markUnseen for a value that should be one line: line breaks, and spaces at either end, are marked too.
func mark(text string, plain, marked func(string)) {
	rest := strings.TrimLeft(text, " ")
	middle := strings.TrimRight(rest, " ")
	for range len(text) - len(rest) {
		marked(codePoint(' '))
	}
	for i, line := range strings.Split(middle, "\n") {
		if i > 0 {
			marked(codePoint('\n'))
		}
		markUnseen(line, plain, marked)
	}
	for range len(rest) - len(middle) {
		marked(codePoint(' '))
	}
}

// exactly draws a text with every character accounted for.
func exactly(text string) templ.Component {
	var out strings.Builder
	mark(text, func(s string) { out.WriteString(html.EscapeString(s)) }, func(name string) { out.WriteString("<mark>" + name + "</mark>") })
	return templ.Raw("<bdi>" + out.String() + "</bdi>")
}

// visible accounts for every character as the function exactly does, but in plain text, which may have several lines.
func visible(text string) string {
	if strings.Contains(text, "\n") {
		return visibleLines(text)
	}
	var out strings.Builder
	write := func(s string) { out.WriteString(s) }
	mark(text, write, write)
	return out.String()
}

func visibleLines(text string) string {
	var lines []string
	for _, line := range listing.Verbatim(text).Lines {
		lines = append(lines, plainLine(line.Text)+plainEnd(line))
	}
	return strings.Join(lines, "\n")
}

// reveal names the unseen characters in prose, which unlike a value keeps its spaces and emoji.
func reveal(text string) string {
	var out strings.Builder
	for _, r := range text {
		if isUnseen(r) && !unicode.IsSpace(r) && r != '\u200d' && r != '\ufe0f' {
			out.WriteString(codePoint(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// revealed works on drawn Markdown, since an entity such as &#x202e; becomes a character only there.
func revealed(c templ.Component) templ.Component {
	drawn, err := templ.ToGoHTML(context.Background(), c)
	return templ.Raw(reveal(string(drawn)), err)
}

// Revealed names the unseen characters in an approval's words, where they are not on its page.
func Revealed(text string) string { return reveal(text) }

// Prose draws an agent's Markdown for an admin, with unseen characters named as an approver sees them.
func Prose(text string) templ.Component { return revealed(markdown(text)) }
