// Package typed reads what people type: numbers, amounts, dates, durations,
// addresses and phone numbers. Its functions are pure, and know no schema and no
// wording. Where one value has several spellings they return them all, the
// likeliest first, and the caller takes the first that its field allows.
package typed

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

const (
	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
	keycap             = "\u20e3"
)

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "")

// Tidy undoes what browsers and pasting add to any text, prose included.
// A text of which nothing can be seen is empty.
func Tidy(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !isInvisible(r) }) {
		return ""
	}
	if strings.Contains(text, "\r") || strings.Contains(text, "\x00") { // ContainsAny takes many times as long over prose
		text = lineBreaks.Replace(text)
	}
	return strings.TrimFunc(text, isPadding)
}

// isPadding is true of what surrounds a pasted text unseen.
func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' || r == '\u200e' || r == '\u200f' || r >= '\u202a' && r <= '\u202e'
}

func isInvisible(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return r == '\u00ad' || unicode.IsControl(r) && !unicode.IsSpace(r)
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Visible drops every mark that takes no room, and the spaces around what is left.
func Visible(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, text))
}

// WithoutStrayMarks is Visible, but keeps the marks that shape an emoji or a word, as in Persian.
func WithoutStrayMarks(text string) string {
	if isPrintableASCII(text) {
		return strings.TrimSpace(text)
	}
	var kept strings.Builder
	var before rune // the last that can be seen
	for i, r := range text {
		switch {
		case !isInvisible(r):
			before = r
			kept.WriteRune(r)
		case shapes(r, before), strings.HasPrefix(text[i:], "\ufe0f"+keycap):
			kept.WriteRune(r)
		}
	}
	return strings.TrimSpace(kept.String())
}

// isPrintableASCII is true of most that is typed, in which there is nothing to drop or to narrow.
func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// narrow turns full-width characters into their usual forms.
func narrow(text string) string {
	if isPrintableASCII(text) { // Fold would allocate a buffer to find that out
		return text
	}
	return width.Fold.String(text)
}

// shapes reports whether an invisible mark can change how the character before it is drawn.
func shapes(mark, before rune) bool {
	if before <= unicode.MaxASCII {
		return false
	}
	joins := mark == zeroWidthJoiner || mark == zeroWidthNonJoiner
	varies := unicode.Is(unicode.Variation_Selector, mark)
	switch {
	case unicode.IsSymbol(before):
		return joins || varies || mark >= '\U000e0020' && mark <= '\U000e007f' // the tags spell a region's flag
	case unicode.In(before, unicode.Han, unicode.Mongolian):
		return varies
	case unicode.In(before, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
		return false
	}
	return joins && unicode.In(before, unicode.L, unicode.M)
}

// Plain returns the visible text with full-width characters narrowed, and the digits of any script in ASCII.
func Plain(text string) string { return strings.Map(asciiDigit, narrow(Visible(text))) }

func asciiDigit(r rune) rune {
	if r <= unicode.MaxASCII || !unicode.IsDigit(r) {
		return r
	}
	zero := r // Unicode keeps each script's digits in a run that starts at its zero
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}

// Code returns the spellings of a text that is no prose, such as a reference that must fit a pattern.
func Code(text string) []string {
	narrowed := narrow(Visible(text))
	return []string{WithoutStrayMarks(text), Visible(text), narrowed, strings.ToUpper(narrowed)}
}

var hexColor = regexp.MustCompile(`^#?([0-9a-f]{3}|[0-9a-f]{6})$`)

// Color returns the spellings of a colour such as F0A, or nil if the text is none.
func Color(text string) []string {
	found := hexColor.FindStringSubmatch(strings.ToLower(Plain(text)))
	if found == nil {
		return nil
	}
	hex := found[1]
	if len(hex) == 3 {
		hex = string([]byte{hex[0], hex[0], hex[1], hex[1], hex[2], hex[2]})
	}
	return []string{"#" + hex, "#" + strings.ToUpper(hex)}
}
