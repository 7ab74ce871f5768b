package render

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

// Isolate keeps a right-to-left name from reordering the sentence around it.
func Isolate(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool {
		p, _ := bidi.LookupRune(r)
		return p.Class() == bidi.R || p.Class() == bidi.AL || unicode.Is(unicode.Bidi_Control, r)
	}) {
		return "\u2068" + strings.Map(dropIsolates, text) + "\u2069"
	}
	return text
}

// dropIsolates takes out the marks with which a text could close the isolate around it, or leave that open.
func dropIsolates(r rune) rune {
	if r >= '\u2066' && r <= '\u2069' {
		return -1
	}
	return r
}
