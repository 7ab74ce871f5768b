package secretcheck

import (
	"cmp"
	"slices"
	"strings"
)

// Parts of regular expressions, with \d for every class of digits. They are
// compared as text: compiling each pattern would cost more than the whole check.
var (
	cardPatterns    = []string{`4\d{12}(`, `4\d{15}`, `5[1-5]\d{14}`, `3[47]\d{13}`, `\d{13,19}`, `\d{12,19}`, `\d{13,16}`}
	sixteenPatterns = []string{`^\d{16}$`, `){3}\d{4}`, `^\d{15,16}$`}
)

// readPattern returns the secret that a regular expression is made for, or else
// the clues that it gives.
func readPattern(pattern string) (kind, trait) {
	if pattern == "" {
		return none, 0
	}
	pattern = strings.ReplaceAll(pattern, "[0-9]", `\d`)
	contains := func(part string) bool { return strings.Contains(pattern, part) }
	switch {
	case slices.ContainsFunc(cardPatterns, contains):
		return cardNumber, 0
	case contains("PRIVATE KEY"):
		return privateKey, 0
	case startsLikeToken(strings.ReplaceAll(strings.TrimLeft(pattern, "^(?:"), `\`, "")), contains("sk_(live|test)"), contains("sk_(test|live)"):
		return apiKey, 0
	case contains("(?=.*[A-Z])") && contains(`(?=.*\d)`): // rules of complexity
		return password, 0
	case slices.ContainsFunc(sixteenPatterns, contains):
		return none, frontClue
	case pattern == `^\d{3,4}$`, pattern == `^\d{3}$`:
		return none, backClue
	case pattern == `^\d{4}$`:
		return none, partOnly
	}
	return none, 0
}

// readSample returns the secret that a placeholder shows a sample of.
func readSample(sample string) kind {
	if startsLikeToken(sample) {
		return apiKey
	}
	return cmp.Or(privateKeyIn(sample), cardIn(sample, ""))
}

func startsLikeToken(s string) bool {
	for _, format := range tokenFormats {
		// ASIA and SG. also stand for places, and sk-SK is Slovak.
		if strings.HasPrefix(s, format.prefix) && format.prefix != "ASIA" && format.prefix != "SG." && !strings.EqualFold(s, "sk-SK") {
			return true
		}
	}
	return false
}
