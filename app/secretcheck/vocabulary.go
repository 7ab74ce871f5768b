package secretcheck

import (
	"embed"
	"strings"
)

// vocabulary/README.md describes the files.
//
//go:embed vocabulary/*.txt
var vocabulary embed.FS

// languages name the files, in the order that settles a tie: "Parola" alone is
// Turkish. The first holds the acronyms and brands that all of them share.
var languages = [...]string{
	"common", "en", "es", "pt", "fr", "tr", "it", "de", "zh", "ja", "nl", "sv", "da", "no", "fi", "pl", "cs", "ru",
	"uk", "el", "ro", "hu", "ar", "fa", "he", "hi", "bn", "th", "vi", "id", "ko", "bg", "hr", "sw", "ur", "ta",
}

const (
	anyLanguage = 0
	lastLender  = 9 // the languages after it lend others only their names of secrets
)

// wordOrder is how a language differs from English.
type wordOrder struct {
	headFirst    bool // what follows a noun qualifies it: "gestor de contraseñas"
	nounFirst    bool // and no adjective comes before it, so "panjang kata sandi" is a length
	verbLast     bool // a verb or its negation may follow the object: "Passwort nicht eingeben"
	ownerFirst   bool // all that describes a noun comes before it: 管理画面のパスワード
	negationLast bool // a negation covers only what came before it
}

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

// load adds a language's file to the lexicon. The files are part of the
// program, so a fault in one is a panic.
func (lx *lexicon) load(language int) {
	file, err := vocabulary.ReadFile("vocabulary/" + languages[language] + ".txt")
	if err != nil {
		panic(err)
	}
	order, text, _ := strings.Cut(string(file), "\n")
	has := func(feature string) bool { return strings.Contains(order, feature) }
	lx.orders = append(lx.orders, wordOrder{has("head first"), has("noun first"), has("verb last"), has("owner first"), has("negation last")})

	senses := headings()
	var current sense
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		if heading, rest, ok := strings.Cut(line, ":"); ok {
			line, current = rest, senses[heading]
			if current.traits == 0 {
				panic("secretcheck: unknown heading " + heading)
			}
		}
		for pattern := range strings.SplitSeq(line, ",") {
			for _, phrase := range expand(pattern) {
				lx.add(strings.TrimSpace(phrase), entry{sense: current, language: language})
			}
		}
	}
}

// expand turns "a (b|c)" into "a b" and "a c", the innermost brackets first.
func expand(pattern string) []string {
	open := strings.LastIndex(pattern, "(")
	if open < 0 {
		return []string{pattern}
	}
	choices, after, _ := strings.Cut(pattern[open+1:], ")")
	var phrases []string
	for choice := range strings.SplitSeq(choices, "|") {
		phrases = append(phrases, expand(pattern[:open]+choice+after)...)
	}
	return phrases
}
