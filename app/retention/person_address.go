package retention

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sayso/app/wire"
	"sayso/render/jsontree"
	"sayso/store"
)

// address is a person's, as it is looked for in what others may have written.
type address struct {
	text    string // in lower case
	pattern *regexp.Regexp
}

func newAddress(text string) address {
	// kim@example.com is not joakim@example.com, o'kim@example.com or kim@example.com.au. It may stand
	// in quotes, and other scripts may put it in a sentence with no spaces.
	const before, after = `(?i)(^|[^\p{Latin}\d._%+'’-])['’]*`, `\.*($|[^\p{Latin}\d._-])`
	return address{text, regexp.MustCompile(before + regexp.QuoteMeta(text) + after)}
}

func (a address) mentionedIn(values []string) bool {
	return slices.ContainsFunc(values, a.pattern.MatchString)
}

// doubtAbout says why an answer that has the address may be someone else's, or returns "" if it is this person's.
// An open link does not know who answers, so the one address that was given as a whole value is all there is to go by.
func (a address) doubtAbout(values, offered []string) wire.Doubt {
	given := wholeAddresses(values)
	ofAnother := func(other string) bool {
		return wire.Mailbox(other) != wire.Mailbox(a.text) && !slices.Contains(offered, other)
	}
	switch {
	case !slices.Contains(given, a.text):
		return wire.DoubtInText
	case slices.Contains(offered, a.text):
		return wire.DoubtOffered
	case slices.ContainsFunc(given, ofAnother):
		return wire.DoubtSeveral
	}
	return ""
}

// offeredBy returns the addresses that a request's form holds as choices or starting values.
func offeredBy(content store.Content) []string {
	return wholeAddresses(slices.Concat(jsontree.Stored(content.Schema).Strings(), jsontree.Stored(content.Prefill).Strings()))
}

// wholeAddresses returns the values that are an address and no more, as addresses are stored.
func wholeAddresses(values []string) (addresses []string) {
	for _, value := range values {
		name, text, ok := wire.ParseAddress(value)
		if ok && isName(name) {
			addresses = append(addresses, text)
		}
	}
	return addresses
}

// isName tells "Kim Lee <kim@example.com>" from a sentence that ends in an address. It errs towards the sentence, which is only listed.
func isName(text string) bool {
	const mostWords, mostLetters = 4, 40
	words := strings.Fields(text)
	inLowerCase := func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return unicode.IsLower(first)
	}
	if len(words) > mostWords || utf8.RuneCountInString(text) > mostLetters {
		return false
	}
	return len(words) < 2 || !slices.ContainsFunc(words, inLowerCase)
}
