package render

import (
	"regexp"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
)

// The parts of a bare link. GitHub's rule runs on to the next ASCII space, which a Chinese or Japanese sentence
// does not have. This one also ends at any other space, and at punctuation from outside ASCII.
const (
	unspaced   = `\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}`
	separators = `\s\pZ\pP\p{Cf}<\\\x{FF00}-\x{FF65}` // the range is the full-width signs
	// A host ends where such a sentence goes on, as in https://example.comをご覧ください.
	linkHost = `[0-9A-Za-z](?:\.[` + unspaced + `]+\.|[-._:@%]|[^` + separators + unspaced + `])*`
	// Within a word, some punctuation is part of a page's name, as in /wiki/ジョン・レノン.
	linkPath = `(?:[/?#](?:[!-;=-\[\]-~]|[・·‐–’\x{200C}][\pL\pN]|[^` + separators + `])*)?`
)

// bareLinks finds the addresses that stand in a text without brackets.
func bareLinks() parser.Extension {
	return extension.NewLinkifyParser(
		extension.WithURLRegexp(regexp.MustCompile(`^https?://`+linkHost+linkPath)),
		extension.WithWWWRegexp(regexp.MustCompile(`^www\.`+linkHost+linkPath)),
	)
}
