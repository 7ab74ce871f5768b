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

// allClues returns the clues of every passage.
func (w wording) allClues() trait {
	clues := w.clues
	for _, p := range w.passages {
		for _, s := range p.sentences {
			clues |= s.clues
		}
	}
	return clues
}

// asksFor returns the first secret that the wording asks for.
func (w wording) asksFor() kind {
	clues := w.allClues()
	plain := w.isPlain()
	for _, p := range w.passages {
		if p.register == help && plain {
			p.register = aside
		}
		for i, s := range p.sentences {
			var next reading
			if i+1 < len(p.sentences) {
				next = p.sentences[i+1]
			}
			if p.register >= prose { // it can be long, and about many things
				clues = s.clues | next.clues | p.sentences[max(i-1, 0)].clues
			}
			for j, m := range s.mentions {
				if next.asksForIt && j == len(s.mentions)-1 {
					m.stance = asked
				}
				if k := m.asksFor(p, clues); k != none {
					return k
				}
			}
		}
	}
	return none
}

// labels returns the wording without its help.
func (w wording) labels() wording {
	return wording{passages: slices.DeleteFunc(slices.Clone(w.passages), func(p passage) bool { return p.register == help })}
}

// isEmpty reports whether the labels say nothing of their own, like "New" or
// "Value", and so leave it to their group to say what is meant.
func (w wording) isEmpty() bool {
	return w.allLabels(func(r reading) bool { return r.empty })
}

// isPlain reports whether the labels name something known to be harmless.
func (w wording) isPlain() bool {
	return !w.isEmpty() && w.allLabels(func(r reading) bool { return r.plain })
}

func (w wording) allLabels(are func(reading) bool) bool {
	for _, p := range w.passages {
		for _, s := range p.sentences {
			if p.register == label && !are(s) {
				return false
			}
		}
	}
	return true
}

func (m mention) asksFor(p passage, clues trait) kind {
	k, sure := m.identify(clues)
	switch {
	case k == none, m.stance > asked:
		return none
	case m.stance == asked:
		return k
	}
	var wanted bool
	switch p.register {
	case label:
		wanted = sure || m.alone
	case hiddenName:
		wanted = sure
	case help:
		wanted = sure && (m.opens || m.yours)
	case aside:
		wanted = sure && m.yours
	case prose:
		wanted = sure && m.opens && len(p.sentences) == 1 && (m.yours || m.alone)
	}
	if !wanted {
		return none
	}
	return k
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
	proven := unique || m.traits.has(secret|ambiguous) && clues.has(evidence[k].pro)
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
