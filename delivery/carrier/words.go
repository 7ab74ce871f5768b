package carrier

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"sayso/delivery"
)

// Joiner is U+2060, which has no width and allows no line break.
const Joiner = "\u2060"

const (
	maxFacts = 12
	// A field is cut to mostRunes, and for a service that takes little, down to leastRunes.
	mostRunes, leastRunes = 1000, 8
)

// Fit returns a notice whose words are each one inert line, cut so that fits holds of it.
// The longest are cut first, and the code and the links' URLs never.
func Fit(n delivery.Notice, fits func(delivery.Notice) bool) delivery.Notice {
	for most := mostRunes; ; most = most * 3 / 4 {
		fitted := Reworded(n, func(text string) string { return Inert(cut(oneLine(text), most)) })
		if fits(fitted) || most <= leastRunes {
			return fitted
		}
	}
}

// Reworded returns a notice with a change made to each of the words that a message shows.
func Reworded(n delivery.Notice, change func(string) string) delivery.Notice {
	n.Facts = slices.Clone(n.Facts[:min(len(n.Facts), maxFacts)])
	words := []*string{&n.Subject, &n.Lead, &n.Title, &n.Fine, &n.Link.Label, &n.OptOut.Label}
	for i := range n.Facts {
		words = append(words, &n.Facts[i].Label, &n.Facts[i].Value)
	}
	for _, text := range words {
		*text = change(*text)
	}
	return n
}

// oneLine keeps a title from passing for further lines of the message, or turning what follows it around.
func oneLine(text string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r), r == '\u2028', r == '\u2029':
			return ' '
		case '\u202a' <= r && r <= '\u202e':
			return -1
		}
		return r
	}, text)
	return strings.TrimSpace(plain)
}

func cut(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	return strings.TrimSpace(string(runes[:most-1])) + "…"
}

// live matches from the character after which a Joiner belongs.
var live = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join([]string{
		`[@#~<]\S`,       // a mention, a hashtag, a channel's name, a tag
		`:[^\s\d]|;-?\)`, // a scheme, an emoji code, a smiley
		`:[\w+-]+:`,      // an emoji code that begins with a digit
		`\pL:\d`,         // a scheme before a number, as in tel:110
		`(?i:www)`,       // which some apps link whatever follows
		`[.。．｡]\pL`,      // a host's name
		`\.\d+\.\d+\.\d`, // an IPv4 address
		`=\?`,            // an encoded word, which ntfy would decode
	}, "|") + `)`)
})

// longestLive is the bytes of the longest emoji code.
const longestLive = 128

// mayBeLive spares most letters the pattern, which is slow.
func mayBeLive(ahead string, first rune) bool {
	return !unicode.IsLetter(first) || first == 'w' || first == 'W' || strings.HasPrefix(ahead[utf8.RuneLen(first):], ":")
}

// Inert puts a Joiner wherever an app would make a link, a mention or an emoji of plain text. It reads the same.
func Inert(text string) string {
	var inert strings.Builder
	for i, r := range text {
		inert.WriteRune(r)
		ahead := text[i:min(i+longestLive, len(text))]
		if mayBeLive(ahead, r) && live().MatchString(ahead) {
			inert.WriteString(Joiner)
		}
	}
	return inert.String()
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// FactLines returns a line for each fact.
func FactLines(n delivery.Notice) (lines []string) {
	for _, fact := range n.Facts {
		lines = append(lines, Join(": ", fact.Label, fact.Value))
	}
	return lines
}
