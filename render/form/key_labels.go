package form

import (
	"strings"
	"unicode"
)

// words splits a key at underscores, hyphens and changes of case.
func words(key string) []string {
	if !strings.ContainsFunc(key, mayDivideWords) {
		return strings.Fields(key)
	}
	var spaced strings.Builder
	runes := []rune(key)
	for i, r := range runes {
		if i > 0 {
			before := runes[i-1]
			endsAcronym := unicode.IsUpper(before) && i+1 < len(runes) && unicode.IsLower(runes[i+1])
			if unicode.IsUpper(r) && (unicode.IsLower(before) || unicode.IsDigit(before) || endsAcronym) ||
				unicode.IsDigit(r) && unicode.IsLower(before) && i > 2 {
				spaced.WriteByte(' ')
			}
		}
		if r == '_' || r == '-' && !strings.Contains(key, " ") {
			r = ' '
		}
		spaced.WriteRune(r)
	}
	return strings.Fields(spaced.String())
}

func mayDivideWords(r rune) bool { return r != ' ' && !unicode.IsLower(r) }

// labelFor makes a key readable: shipTo becomes "Ship to".
func labelFor(key string) string {
	if strings.Contains(key, " ") { // already written for people
		return key
	}
	list := words(key)
	for i, word := range list {
		runes := []rune(word)
		if i == 0 {
			runes[0] = unicode.ToUpper(runes[0])
		} else if len(runes) > 1 && !unicode.IsUpper(runes[1]) {
			runes[0] = unicode.ToLower(runes[0])
		}
		list[i] = string(runes)
	}
	if len(list) == 0 {
		return key
	}
	return strings.Join(list, " ")
}
