package sheet

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// nameIn returns a row's name, from one column or two.
func (all columns) nameIn(from row) string {
	cell := func(p part) string { return tidyName(from.cell(all.holding(p))) }
	full, name, given, family := cell(fullNamePart), cell(namePart), cell(givenNamePart), cell(familyNamePart)
	switch {
	case full != "":
		return full
	case name == "":
		return joinName(given, family)
	case given != "" && all.holding(familyNamePart) == nil && !includesName(name, given):
		return joinName(given, name)
	case family != "" && all.holding(givenNamePart) == nil && !includesName(name, family):
		return joinName(name, family)
	}
	return name
}

// tidyName has plain single spaces, and accents as one character each.
func tidyName(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }

func joinName(given, family string) string {
	if isEastAsian(given + family) {
		return family + given
	}
	return strings.TrimSpace(given + " " + family)
}

func isEastAsian(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return r != 'ー' && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
	})
}

// includesName reports whether a name has a half of one in it, and more.
func includesName(name, half string) bool {
	if isEastAsian(half) {
		return name != half && strings.Contains(name, half)
	}
	words := strings.Fields(strings.ReplaceAll(name, ",", " "))
	halfWords := strings.Fields(half)
	return len(words) > len(halfWords) && !slices.ContainsFunc(halfWords, func(word string) bool { return !slices.Contains(words, word) })
}
