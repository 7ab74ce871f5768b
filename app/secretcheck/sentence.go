package secretcheck

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"
)

// term is a phrase of the vocabulary, or an unknown word, in a sentence.
type term struct {
	sense
	gap gap // before it
}

// noWord stands outside a sentence.
var noWord = term{sense{traits: filler}, fullStop}

// unknown reports whether the vocabulary gives the term no part in the grammar.
func (t term) unknown() bool { return t.traits&^doubts == 0 }

// sentence is a run of terms in one language.
type sentence struct {
	wordOrder
	terms []term
}

func (s sentence) at(i int) term {
	if i < 0 || i >= len(s.terms) {
		return noWord
	}
	return s.terms[i]
}

// after returns the terms between the one at i and the next punctuation.
func (s sentence) after(i int) []term {
	const lookahead = 24
	end := i + 1
	for end < i+lookahead && s.at(end).gap == space {
		end++
	}
	return s.terms[i+1 : end]
}

// parse cuts a text into sentences, and finds the mentions of secrets in each.
func parse(text string) []reading {
	var readings []reading
	matches := make([]match, 0, 16) // on the stack, and enough for most sentences
	for words := fold(text); len(words) > 0; {
		m := theLexicon().next(words)
		matches, words = append(matches, m), words[len(m.words):]
		if len(words) > 0 && words[0].gap != fullStop {
			continue
		}
		r := newSentence(matches).read()
		if r.asksForIt && len(readings) > 0 {
			readings[len(readings)-1].askForLast()
		}
		readings, matches = append(readings, r), matches[:0]
	}
	return readings
}

func newSentence(matches []match) sentence {
	spoken := guessLanguage(matches)
	s := sentence{theLexicon().orders[spoken], make([]term, 0, len(matches))}
	for _, m := range matches {
		first := m.words[0]
		t := term{senseIn(spoken, m.entries), first.gap}
		initial, _ := utf8.DecodeRuneInString(first.text)
		switch {
		case t.traits.has(acronym) && first.capitals:
			t.traits |= secret
		case t.unknown() && unicode.IsDigit(initial):
			t.traits |= filler
		case t.traits == 0 && t.gap == space && isUnspaced(initial) && s.at(len(s.terms)-1).traits == 0:
			continue // unknown characters in a row make one word
		}
		s.terms = append(s.terms, t)
	}
	return s
}

// guessLanguage picks the language that knows the most phrases. It matters for
// word order, and because "no" forbids in Spanish but means "in" in Portuguese.
func guessLanguage(matches []match) int {
	var votes [len(languages)]int
	for _, m := range matches {
		counted := anyLanguage
		for _, e := range m.entries { // in order of language
			if e.language != counted {
				votes[e.language]++
				counted = e.language
			}
		}
	}
	return 1 + slices.Index(votes[1:], slices.Max(votes[:]))
}

// senseIn merges what a phrase means in the given language. A phrase foreign to
// it is taken for a loanword, which can be anything but a small word of grammar.
func senseIn(spoken int, entries []entry) sense {
	const borrowed = nouns | acronym | asks | discusses | topic | qualifier | pointers | doubts
	var native, foreign sense
	for _, e := range entries {
		switch {
		case e.language == spoken, e.language == anyLanguage:
			native = sense{native.traits | e.traits, max(native.kind, e.kind)}
		case e.language <= lastLender, e.traits.has(secret):
			foreign = sense{foreign.traits | e.traits&borrowed, max(foreign.kind, e.kind)}
		}
	}
	return cmp.Or(native, foreign)
}
