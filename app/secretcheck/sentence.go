package secretcheck

import (
	"slices"
	"unicode"
)

// term is a phrase of the vocabulary, or an unknown word, in a sentence.
type term struct {
	sense
	gap gap // before it
}

// unknown reports whether the vocabulary gives the term no part in the grammar.
func (t term) unknown() bool { return t.traits&^doubts == 0 }

// sentence is a run of terms in one language.
type sentence struct {
	language
	terms []term
}

// parse cuts a text into sentences, and finds the mentions of secrets in each.
func parse(text string) []reading {
	letters := fold(text)
	matches := theLexicon().split(letters)
	var readings []reading
	for len(matches) > 0 {
		n := 1
		for n < len(matches) && !startsSentence(letters, matches[n].start) {
			n++
		}
		readings = append(readings, newSentence(letters, matches[:n]).read())
		matches = matches[n:]
	}
	return readings
}

func startsSentence(letters []letter, i int) bool {
	abbreviated := isSingle(letters, i-1) && unicode.IsLetter(letters[i-1].r) && !letters[i].capital // e.g. this
	return letters[i].gap == fullStop && !abbreviated
}

func newSentence(letters []letter, matches []match) sentence {
	spoken := guessLanguage(matches)
	s := sentence{languages[spoken], make([]term, 0, len(matches))}
	for i, m := range matches {
		first := letters[m.start]
		t := term{senseIn(spoken, m.entries), first.gap}
		if t.traits.has(acronym) && first.capital && letters[m.end-1].capital {
			t.traits |= secret
		}
		if t.unknown() && unicode.IsDigit(first.r) {
			t.traits |= filler
		}
		// Lone characters in a row make one unknown word.
		if last := len(s.terms) - 1; t.traits == 0 && t.gap == space && m.end-m.start == 1 &&
			last >= 0 && s.terms[last].traits == 0 && m.start-matches[i-1].start == 1 {
			continue
		}
		s.terms = append(s.terms, t)
	}
	return s
}

// guessLanguage picks the language that knows the most phrases. It matters for
// word order, and because "no" forbids in Spanish but means "in" in Portuguese.
func guessLanguage(matches []match) uint8 {
	var votes [len(languages)]int
	for _, m := range matches {
		counted := uint8(anyLanguage)
		for _, e := range m.entries { // in order of language
			if e.language != counted {
				votes[e.language]++
				counted = e.language
			}
		}
	}
	best := uint8(anyLanguage + 1)
	for i := range uint8(len(votes)) {
		if votes[i] > votes[best] {
			best = i
		}
	}
	return best
}

// senseIn merges what a phrase means in the given language. A phrase foreign to
// it is taken for a loanword, which can be anything but a small word of grammar.
func senseIn(spoken uint8, entries []entry) sense {
	const borrowed = nouns | acronym | asks | discusses | topic | qualifier | pointers | doubts
	isNative := func(e entry) bool { return e.language == spoken || e.language == anyLanguage }
	native := slices.ContainsFunc(entries, isNative)
	var s sense
	for _, e := range entries {
		switch {
		case isNative(e):
			s.traits |= e.traits
		case !native:
			s.traits |= e.traits & borrowed
		default:
			continue
		}
		s.kind = max(s.kind, e.kind)
	}
	return s
}
