package typed

import (
	"strings"
	"unicode"
)

// Token returns the token at the start of a link's last part. Chat and mail programs take a sentence's
// punctuation into a link, and all that follows it where the language has no spaces. People add capitals.
func Token(text string) string {
	text = Visible(text)
	end := strings.IndexFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if end >= 0 {
		text = text[:end]
	}
	return strings.ToLower(text)
}
