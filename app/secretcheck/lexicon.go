package secretcheck

import (
	"slices"
	"strings"
	"sync"
)

// lexicon is the vocabulary as tries of letters. It leaves the spaces out, so
// that "API key", "apiKey" and "a p i k e y" are one phrase.
type lexicon struct {
	phrases node
	endings node // of compounds, such as the "passwort" of "Kundenpasswort"
}

// node stands for the letters on the way to it.
type node struct {
	r        rune
	children []node // in order of r
	entries  []entry
}

// anyEnding follows a stem. It sorts before every letter and digit.
const anyEnding = 0

func (n *node) search(r rune) (int, bool) {
	low, high := 0, len(n.children)
	for low < high { // slices.BinarySearchFunc would copy each node that it compares
		if middle := (low + high) / 2; n.children[middle].r < r {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(n.children) && n.children[low].r == r
}

func (n *node) child(r rune) *node {
	if i, ok := n.search(r); ok {
		return &n.children[i]
	}
	return nil
}

func (n *node) grow(r rune) *node {
	i, ok := n.search(r)
	if !ok {
		n.children = slices.Insert(n.children, i, node{r: r})
	}
	return &n.children[i]
}

// entry is one language's use of a phrase.
type entry struct {
	sense
	language uint8
	words    uint8
}

// theLexicon is built on first use: most commands never check a form.
var theLexicon = sync.OnceValue(func() *lexicon {
	lx := new(lexicon)
	for i := range uint8(len(languages)) {
		for phrase, s := range languages[i].phrases() {
			lx.add(phrase, entry{sense: s, language: i})
		}
	}
	return lx
})

func (lx *lexicon) add(phrase string, e entry) {
	at := &lx.phrases
	if strings.HasPrefix(phrase, "*") {
		at = &lx.endings
	}
	for _, l := range fold(phrase) {
		at = at.grow(l.r)
		if l.gap > joined {
			e.words++
		}
	}
	if strings.HasSuffix(phrase, "*") {
		at = at.grow(anyEnding)
	}
	at.entries = append(at.entries, e)
}

// match is a stretch of letters, and its entries if it is a known phrase.
type match struct {
	start, end int
	entries    []entry
}

// split cuts letters into the longest known phrases, and the words between.
func (lx *lexicon) split(letters []letter) []match {
	matches := make([]match, 0, len(letters)/4+1)
	for start := 0; start < len(letters); {
		m := lx.phrases.longest(letters, start, start)
		if m.entries == nil {
			m = lx.compound(letters, start)
		}
		m.start = start
		matches = append(matches, m)
		start = m.end
	}
	return matches
}

// compound reads an unknown word by its ending.
func (lx *lexicon) compound(letters []letter, start int) match {
	const shortestEnding = 4
	end := wordEnd(letters, start+1)
	for i := start + 1; i <= end-shortestEnding; i++ {
		if m := lx.endings.longest(letters, i, i); m.entries != nil {
			return m
		}
	}
	return match{end: end}
}

// longest continues from the node that letters[start:i] led to, and returns
// the longest phrase that ends where a word does.
func (n *node) longest(letters []letter, start, i int) match {
	var best match
	consider := func(end int, entries []entry) {
		if end > best.end && fitsSpacing(entries, letters[start:end]) {
			best = match{end: end, entries: entries}
		}
	}
	for ; n != nil; n, i = n.child(letters[i].r), i+1 {
		if n.entries != nil && (i == len(letters) || letters[i].gap > joined) {
			consider(i, n.entries)
		}
		if len(n.children) > 0 && n.children[0].r == anyEnding {
			consider(wordEnd(letters, i), n.children[0].entries)
		}
		if i == len(letters) || i > start && endsPhrase(letters, start, i) {
			break
		}
		if r := standsFor(letters[i].r); r != 0 && i > start {
			if m := n.child(r).longest(letters, start, i+1); namesSecret(m.entries) {
				consider(m.end, m.entries)
			}
		}
	}
	return best
}

// wordEnd returns the first place from i on where a word ends.
func wordEnd(letters []letter, i int) int {
	for i < len(letters) && letters[i].gap == joined {
		i++
	}
	return i
}

// endsPhrase reports whether the punctuation before letters[i] ends the phrase
// begun at start. That of "P.I.N." and of "Cód. de segurança" does not.
func endsPhrase(letters []letter, start, i int) bool {
	const longestAbbreviation = 3
	abbreviated := letters[i].gap == fullStop && i-start <= longestAbbreviation && !letters[i].capital && !isUnspaced(letters[i].r)
	return letters[i].gap > space && !abbreviated && !isSingle(letters, i-1)
}

// isSingle reports whether a letter is written on its own, as in P.I.N.
func isSingle(letters []letter, i int) bool {
	return letters[i].gap > joined && !isUnspaced(letters[i].r) && (i+1 == len(letters) || letters[i+1].gap > joined)
}

// fitsSpacing keeps "no me" from being read as "nome". A long phrase, a brand
// or the name of a secret counts however it is split, and any if it is spelt out.
func fitsSpacing(entries []entry, letters []letter) bool {
	const tooLongForChance = 7
	if len(letters) >= tooLongForChance {
		return true
	}
	words := 0
	for _, l := range letters {
		if l.gap > joined {
			words++
		}
	}
	return words == len(letters) || slices.ContainsFunc(entries, func(e entry) bool {
		return int(e.words) >= words || e.traits.has(secret|acronym|qualifier|pointers)
	})
}

func namesSecret(entries []entry) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return e.traits.has(secret | acronym) })
}
