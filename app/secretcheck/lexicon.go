package secretcheck

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// lexicon is the vocabulary by spelling. A spelling leaves the spaces out, so
// that "API key", "apiKey" and "a p i k e y" are one phrase.
type lexicon struct {
	longer  map[step]prefix    // a trie of the spellings
	phrases map[prefix][]entry // of the prefixes that are a whole spelling
	stems   map[prefix][]entry // of those that may go on in any way
	endings map[string][]entry // of compounds, such as the "passwort" of "Kundenpasswort"
	orders  []wordOrder        // by language
}

// prefix numbers the start of one or more spellings. The empty one is 0.
type prefix int32

// step is a prefix and the byte that follows it.
type step struct {
	from prefix
	next int32 // not a byte, since a key without padding is quicker to hash
}

// entry is one language's use of a phrase.
type entry struct {
	sense
	language int
	words    int
}

// theLexicon is built on first use: most commands never check a form.
var theLexicon = sync.OnceValue(func() *lexicon {
	lx := &lexicon{longer: map[step]prefix{}, phrases: map[prefix][]entry{}, stems: map[prefix][]entry{}, endings: map[string][]entry{}}
	for language := range languages {
		lx.load(language)
	}
	return lx
})

func (lx *lexicon) add(phrase string, e entry) {
	words := fold(phrase)
	e.words = len(words)
	var spelling []byte
	for _, w := range words {
		spelling = spell(spelling, w)
	}
	switch {
	case strings.HasPrefix(phrase, "*"):
		lx.endings[string(spelling)] = append(lx.endings[string(spelling)], e)
	case strings.HasSuffix(phrase, "*"):
		stem := lx.addPrefixes(spelling)
		lx.stems[stem] = append(lx.stems[stem], e)
	default:
		whole := lx.addPrefixes(spelling)
		lx.phrases[whole] = append(lx.phrases[whole], e)
	}
}

// addPrefixes numbers each start of a spelling, and returns the last.
func (lx *lexicon) addPrefixes(spelling []byte) prefix {
	var at prefix
	for _, c := range spelling {
		s := step{at, int32(c)}
		if lx.longer[s] == 0 {
			lx.longer[s] = prefix(len(lx.longer) + 1) //nolint:gosec // the vocabulary is small
		}
		at = lx.longer[s]
	}
	return at
}

// spell appends a word to a spelling, and reads p@ssw0rd as password.
func spell(spelling []byte, w word) []byte {
	const signs, letters = "@4310!$57", "aaeioisst"
	for _, c := range []byte(w.text) {
		if i := strings.IndexByte(signs, c); i >= 0 && len(spelling) > 0 {
			c = letters[i]
		}
		spelling = append(spelling, c)
	}
	return spelling
}

// match is a known phrase, or one word without entries.
type match struct {
	words   []word
	entries []entry
}

// next returns the longest phrase that the words begin with. Failing that, it
// reads the first word by its ending.
func (lx *lexicon) next(words []word) match {
	m := lx.longest(words)
	for i := 0; m.entries == nil && i < len(words[0].text); i++ {
		m.entries = lx.endings[words[0].text[i:]]
	}
	return m
}

func (lx *lexicon) longest(words []word) match {
	best := match{words: words[:1]}
	spelling := make([]byte, 0, 64)
	var at prefix
	for n, w := range words {
		if n > 0 && w.gap > space && !isAbbreviation(words[n-1], w) {
			break
		}
		from := len(spelling)
		spelling = spell(spelling, w)
		for end := from + 1; end <= len(spelling); end++ {
			at = lx.longer[step{at, int32(spelling[end-1])}]
			if at == 0 {
				return best
			}
			if stem := lx.stems[at]; fitsSpacing(stem, n+1, end) {
				best = match{words[:n+1], stem}
			}
		}
		if whole := lx.phrases[at]; fitsSpacing(whole, n+1, len(spelling)) {
			best = match{words[:n+1], whole}
		}
	}
	return best
}

// isAbbreviation reports whether the punctuation between two words is only that
// of "P. I. N." or "Cód. de segurança".
func isAbbreviation(w, next word) bool {
	first, _ := utf8.DecodeRuneInString(w.text)
	length := utf8.RuneCountInString(w.text)
	return !isUnspaced(first) && (length == 1 || length <= 3 && next.gap == fullStop && !next.capital)
}

// fitsSpacing keeps "no me" from being read as "nome". A long phrase, a brand
// or the name of a secret counts however it is split, and any if it is spelt out.
func fitsSpacing(entries []entry, words, length int) bool {
	const tooLongForChance = 7
	return slices.ContainsFunc(entries, func(e entry) bool {
		return words <= e.words || words == length || length >= tooLongForChance || e.traits.has(secret|acronym|qualifier|pointers)
	})
}
