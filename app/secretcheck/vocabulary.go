package secretcheck

import (
	"embed"
	"fmt"
	"iter"
	"strings"
)

// vocabulary/README.md describes the files.
//
//go:embed vocabulary/*.txt
var vocabulary embed.FS

// language is one of the vocabulary's files, and its word order.
type language struct {
	file      string
	headFirst bool // a noun comes before what qualifies it: "gestor de contraseñas"
	verbLast  bool // a verb or its negation may follow the object: "Passwort nicht eingeben"
	unspaced  bool
}

// languages are in the order that settles a tie. The first file holds the
// acronyms and brands that all of them share.
var languages = [...]language{
	{file: "common"},
	{file: "en"},
	{file: "es", headFirst: true},
	{file: "pt", headFirst: true},
	{file: "fr", headFirst: true},
	{file: "it", headFirst: true},
	{file: "de", verbLast: true},
	{file: "zh", verbLast: true, unspaced: true},
	{file: "ja", verbLast: true, unspaced: true},
}

const anyLanguage = 0

// trait is a set of the things that a phrase can do in a sentence.
type trait uint64

const (
	// Names of secrets.
	secret    trait = 1 << iota // "password"
	ambiguous                   // "pin", "token"
	acronym                     // a secret when in capitals: "PIN"

	// Nouns that clues can turn into a secret.
	codeNoun
	digitsNoun
	numberNoun
	wordsNoun
	keyNoun

	// Grammar.
	asks      // "enter"
	asksForIt // "paste it"
	discusses // "rotate"
	topic     // "policy"
	states    // "is"
	question  // "why"
	which
	negation
	example
	contrast // "but"
	and
	or
	preposition
	of
	relative // "that", and the "you" of "the code you got"
	yours
	filler
	qualifier // what a secret belongs to: "email"

	// Clues that point to a secret.
	cardClue
	paymentClue
	backClue
	frontClue
	cashClue
	sentClue
	walletClue
	serviceClue
	keyFileClue
	loginClue

	// Clues that point away from one.
	partOnly
	notPIN
	notCard
	notCode
	notToken
	notPrivate

	plainNouns = codeNoun | digitsNoun | numberNoun | wordsNoun | keyNoun
	nouns      = secret | ambiguous | plainNouns
	pointers   = partOnly - cardClue
	doubts     = notPrivate<<1 - partOnly
)

func (t trait) has(some trait) bool { return t&some != 0 }

// sense is what a phrase means in one language.
type sense struct {
	traits trait
	kind   kind
}

// headings returns the sense that each heading gives to the phrases under it.
func headings() map[string]sense {
	senses := map[string]sense{}
	for name, t := range map[string]trait{
		"acronym": acronym, "code": codeNoun, "digits": digitsNoun, "number": numberNoun, "words": wordsNoun, "key": keyNoun,
		"asks": asks, "asks for it": asksForIt, "discusses": discusses, "topic": topic, "states": states,
		"question": question, "which": which, "negation": negation, "example": example, "contrast": contrast,
		"and": and, "or": or, "preposition": preposition, "of": of, "relative": relative,
		"yours": yours, "filler": filler, "qualifier": qualifier,
		"clue card": cardClue, "clue payment": paymentClue | cardClue, "clue back": backClue, "clue front": frontClue,
		"clue cash": cashClue, "clue sent": sentClue, "clue wallet": walletClue, "clue service": serviceClue,
		"clue key file": keyFileClue, "clue login": loginClue,
		"part only": partOnly, "not a PIN": notPIN, "not a payment card": notCard,
		"not a secret code": notCode, "not a secret token": notToken, "not private": notPrivate,
	} {
		senses[name] = sense{traits: t}
	}
	for k := password; k <= recoveryPhrase; k++ {
		senses[k.String()] = sense{secret, k}
		senses["perhaps "+k.String()] = sense{ambiguous, k}
	}
	return senses
}

// phrases yields every phrase of a language's file, with its alternatives
// spelt out. The files are part of the program, so a fault in one is a panic.
func (l language) phrases() iter.Seq2[string, sense] {
	return func(yield func(string, sense) bool) {
		file, err := vocabulary.ReadFile("vocabulary/" + l.file + ".txt")
		if err != nil {
			panic(err)
		}
		senses := headings()
		var current sense
		for line := range strings.Lines(string(file)) {
			line, _, _ = strings.Cut(line, "#")
			if heading, rest, ok := strings.Cut(line, ":"); ok {
				if current, ok = senses[heading]; !ok {
					panic(fmt.Sprintf("secretcheck: unknown heading %q in %s.txt", heading, l.file))
				}
				line = rest
			}
			for pattern := range strings.SplitSeq(line, ",") {
				for _, phrase := range expand(pattern) {
					if phrase = strings.TrimSpace(phrase); phrase != "" && !yield(phrase, current) {
						return
					}
				}
			}
		}
	}
}

// expand turns "a (b|c)" into "a b" and "a c".
func expand(pattern string) []string {
	before, rest, ok := strings.Cut(pattern, "(")
	if !ok {
		return []string{pattern}
	}
	choices, after, _ := strings.Cut(rest, ")")
	var phrases []string
	for _, ending := range expand(after) {
		for choice := range strings.SplitSeq(choices, "|") {
			phrases = append(phrases, before+choice+ending)
		}
	}
	return phrases
}
