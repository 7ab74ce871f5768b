package retention

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"sayso/app/wire"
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
// An open link does not know who answers, so all there is to go by is an address that has no rival.
func (a address) doubtAbout(values []string, asked addressesAsked) wire.Doubt {
	switch {
	case !slices.Contains(wholeAddresses(values), a.text):
		return wire.DoubtInText
	case slices.Contains(asked.offered, a.text):
		return wire.DoubtOffered
	case asked.several, slices.ContainsFunc(values, a.hasAnother):
		return wire.DoubtSeveral
	}
	return ""
}

// anyAddress errs towards finding one, in any script, since that only has an answer listed.
var anyAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([\p{Latin}\d._%+'’-]+|[\pL\pM"])[@＠]([\p{Latin}\d.-]+|\pL)`)
})

// hasAnother reports whether a value is, or has in its text, an address of another mailbox.
func (a address) hasAnother(value string) bool {
	found := wholeAddresses([]string{value})
	if found == nil {
		found = anyAddress().FindAllString(value, -1)
	}
	return slices.ContainsFunc(found, func(other string) bool { return wire.Mailbox(strings.Trim(other, ".'’")) != wire.Mailbox(a.text) })
}

// wholeAddresses returns the values that are an address and no more, as addresses are stored.
// "Kim <kim@example.com>" is none: in a script without spaces, nothing tells a name from a sentence.
func wholeAddresses(values []string) (addresses []string) {
	for _, value := range values {
		_, text, ok := wire.ParseAddress(value)
		if ok && !strings.Contains(value, "<") {
			addresses = append(addresses, text)
		}
	}
	return addresses
}
