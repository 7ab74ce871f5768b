package mattermost

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"sayso/delivery"
	"sayso/delivery/carrier"
)

// maxRunes is what every server takes. Most take four times as much.
const maxRunes = 4000

func markdown(n delivery.Notice) string {
	return write(carrier.Fit(n, func(n delivery.Notice) bool { return utf8.RuneCountInString(write(n)) <= maxRunes }))
}

func write(n delivery.Notice) string {
	n = carrier.Reworded(n, escape)
	return carrier.Join("\n\n",
		carrier.Join("\n", n.Lead, within("**", n.Title)),
		carrier.Join("\n", carrier.FactLines(n)...),
		carrier.Join("\n", within("**", n.Code), within("**", link(n.Link))),
		carrier.Join("\n", n.Fine, link(n.OptOut)),
	)
}

func within(mark, text string) string {
	if text == "" {
		return ""
	}
	return mark + text + mark
}

var urlEscaper = strings.NewReplacer("(", "%28", ")", "%29")

func link(l delivery.Link) string {
	if l.URL == "" {
		return ""
	}
	return "[" + cmp.Or(l.Label, escape(carrier.Inert(l.URL))) + "](" + urlEscaper.Replace(l.URL) + ")"
}

// markup finds the marks that mean something within a line, and else a name such as drop_table, in which they do not.
var markup = regexp.MustCompile("[A-Za-z0-9]+(?:_[A-Za-z0-9]+)+|[\\\\`*_\\[\\]<~|$&]")

// escape writes character references. The web app knows no backslash before < or $, and a push notification would show it.
func escape(text string) string {
	escaped := markup.ReplaceAllStringFunc(text, func(found string) string {
		if len(found) > 1 {
			return found
		}
		return fmt.Sprintf("&#%d;", found[0])
	})
	first, _ := utf8.DecodeRuneInString(text)
	if text != "" && !unicode.IsLetter(first) { // it might begin a list, a quote or a heading
		return carrier.Joiner + escaped
	}
	return escaped
}
