package secretcheck

import "slices"

// register is where a text stands, and so how plainly it must ask.
type register uint8

const (
	label      register = iota // a field's title: to name a secret is to ask for it
	hiddenName                 // a property's name, where the person sees a title instead
	help                       // a field's description or placeholder
	aside                      // help under a harmless label, which mostly says what the answer is for
	prose                      // text about a whole form or section, which may name what it is about
	heading                    // a group's text: its members show what is wanted, unless it asks outright
)

// passage is one text, sentence by sentence.
type passage struct {
	register  register
	sentences []reading
}

// wording is all that is said about one field, or in one piece of prose.
type wording struct {
	passages []passage
	clues    trait // from elsewhere: the field's pattern and its group
}

// riddles are the ways to describe a secret without naming it: a plain noun,
// and all of some clues. The first that fits wins.
var riddles = []struct {
	noun, clues trait
	kind        kind
}{
	{codeNoun | digitsNoun | numberNoun, cardClue | backClue, securityCode},
	{digitsNoun | numberNoun, cardClue | frontClue, cardNumber},
	{codeNoun | digitsNoun, sentClue, oneTimeCode},
	{codeNoun | digitsNoun, cashClue, pin},
	{digitsNoun | numberNoun, paymentClue, cardNumber},
	{codeNoun, paymentClue, securityCode},
	{wordsNoun, walletClue, recoveryPhrase},
	{keyNoun, keyFileClue, privateKey},
	{keyNoun, walletClue, privateKey},
	{keyNoun, serviceClue, apiKey},
	{wordsNoun, loginClue, password},
	{codeNoun, loginClue, password},
}

// evidence lists the clues for and against an ambiguous name of each kind.
var evidence = [...]struct{ pro, con trait }{
	password:       {loginClue | cashClue, notCode},
	pin:            {cashClue | cardClue | loginClue, notPIN},
	oneTimeCode:    {sentClue | loginClue, notCode},
	cardNumber:     {paymentClue, notCard},
	securityCode:   {cardClue, notCode},
	apiKey:         {serviceClue | loginClue, notToken},
	privateKey:     {0, notPrivate},
	recoveryPhrase: {walletClue, 0},
}

// everydayClues come up in any technical text, so they count only close to a noun.
const everydayClues = paymentClue | serviceClue | loginClue

// asksFor returns the first secret that the wording asks for.
func (w wording) asksFor() kind {
	elsewhere := w.clues
	for _, p := range w.passages {
		elsewhere |= cluesOf(p.sentences)
	}
	harmless := slices.ContainsFunc(w.labels(), func(s reading) bool { return s.harmless })
	for _, p := range w.passages {
		if p.register == help && harmless {
			p.register = aside
		}
		for i, s := range p.sentences {
			if p.register >= prose { // it can be long, and about many things
				elsewhere = cluesOf(p.sentences[max(i-1, 0):min(i+2, len(p.sentences))])
			}
			for _, m := range s.mentions {
				k, sure := m.identify(w.cluesFor(m, s, p.register, elsewhere))
				if k != none && m.stance <= asked && p.requests(i, m, sure) {
					return k
				}
			}
		}
	}
	return none
}

// cluesFor returns the clues that bear on a noun. A doubt counts wherever it
// stands. Words of other sentences point to a secret only where the noun is a
// bare label or is asked for.
func (w wording) cluesFor(m mention, s reading, r register, elsewhere trait) trait {
	bare := s.unknown == 0
	clues := s.clues | elsewhere&doubts
	if !m.unknownOf && (m.stance == asked || bare && r <= hiddenName) {
		clues |= elsewhere
	}
	switch {
	case m.traits.has(secret | ambiguous), m.yours && m.stance == asked:
		return clues
	case bare:
		return clues&^everydayClues | s.clues | w.clues
	case m.yours:
		return clues&^everydayClues | s.clues
	}
	return clues&^everydayClues | m.beside
}

// requests reports whether a noun in the passage's sentence i is the answer wanted.
func (p passage) requests(i int, m mention, sure bool) bool {
	s := p.sentences[i]
	bare := s.unknown == 0
	if m.stance == asked {
		return p.register == label || m.yours || bare || sure && (i == 0 || p.register >= prose || s.unknown <= maxUnknown)
	}
	switch p.register {
	case label:
		return sure || bare
	case hiddenName:
		return sure
	case help: // its first words say what the field is, and the rest may be about anything
		return sure && (m.yours || m.opens && (i == 0 || bare))
	case aside:
		return sure && m.yours
	default:
		return p.register == prose && sure && m.opens && len(p.sentences) == 1 && (m.yours || bare)
	}
}

// identify returns the secret that the noun stands for among these clues, and
// whether it can hardly stand for anything else.
func (m mention) identify(clues trait) (k kind, sure bool) {
	switch {
	case m.traits.has(secret):
		k, sure = m.kind, true
	case m.traits.has(ambiguous):
		// "Credit card" is its own clue, but may be asking which one.
		k, sure = m.kind, (clues &^ m.traits).has(evidence[m.kind].pro)
		if m.unknownOf && !sure {
			return none, false
		}
	case !m.unknownOf && !m.knownOf:
		k, sure = solve(m.traits, clues), true
	}
	// Only a PIN code (postal) and a card number (loyalty) have harmless namesakes.
	unique := m.traits.has(secret) && k != pin && k != cardNumber
	// An API that is named says nothing against a "design token".
	proven := unique || m.traits.has(secret|ambiguous) && k != apiKey && clues.has(evidence[k].pro)
	if clues.has(evidence[k].con) && !proven || k == cardNumber && clues.has(partOnly) {
		return none, false
	}
	return k, sure
}

func solve(noun, clues trait) kind {
	for _, r := range riddles {
		if noun.has(r.noun) && clues&r.clues == r.clues {
			return r.kind
		}
	}
	return none
}

func cluesOf(sentences []reading) (clues trait) {
	for _, s := range sentences {
		clues |= s.clues
	}
	return clues
}

// labels returns the sentences that the person sees as the field's name.
func (w wording) labels() (sentences []reading) {
	for _, p := range w.passages {
		if p.register == label {
			sentences = append(sentences, p.sentences...)
		}
	}
	return sentences
}

// isEmpty reports whether the labels say nothing of their own, like "New" or
// "Value", and so leave it to their group to say what is meant.
func (w wording) isEmpty() bool {
	return !slices.ContainsFunc(w.labels(), func(s reading) bool { return !s.empty })
}

// setting is what a group passes on to its members.
type setting struct {
	clues trait // "Card" makes a "Number" a card number
	kind  kind  // "Password" makes a "New" a password
}

// passesOn returns the setting inside a group with this wording. Only a label
// that says nothing else points to a secret: "Card" does, and "Card title" does not.
func (w wording) passesOn(around setting) setting {
	if w.isEmpty() {
		return around
	}
	labels := w.labels()
	inner := setting{cluesOf(labels) & doubts, wording{passages: []passage{{label, labels}}}.asksFor()}
	for _, s := range labels {
		if s.unknown == 0 && !s.harmless {
			inner.clues |= s.clues &^ (loginClue | sentClue | cashClue)
		}
	}
	if inner.clues.has(cardClue) {
		inner.clues |= frontClue
	}
	return inner
}
