package secretcheck

// reading is what one sentence says about secrets.
type reading struct {
	mentions  []mention
	clues     trait
	unknown   int  // how many of its words the vocabulary lacks
	asksForIt bool // it opens with "enter it", and so asks for what the sentence before named
	harmless  bool // as a label it names something else, such as "Mobile number" or "API key file"
	empty     bool // it has only words such as "new" and "value"
}

// mention is a noun that may stand for a secret. A noun that only qualifies
// another, as in "password manager", is none.
type mention struct {
	sense
	stance    stance
	yours     bool  // "your password"
	opens     bool  // it is in the sentence's first clause
	unknownOf bool  // an unknown word qualifies it: "rolling pin"
	knownOf   bool  // a qualifier does: "email code"
	beside    trait // a clue does: "Stripe key"
}

// stance is how a sentence brings a noun up.
type stance uint8

const (
	named     stance = iota // "Your password"
	asked                   // "Enter your password"
	discussed               // "Rotate the password"
	queried                 // "Why do you enter your password?"
	excluded                // "Never enter your password"
	quoted                  // "For example: I enter my password"
)

// maxUnknown is how many unknown words may come before a noun that is named, or
// between a verb and its object.
const maxUnknown = 3

// clause is what the words so far make of the next noun.
type clause struct {
	stance   stance
	later    bool // a pause has been passed
	which    bool
	verbsRun bool // since the negation there were only verbs: "never type, paste or send"
	mayTurn  bool // a verb here would start a clause of its own
	phrase
}

// phrase is the part of a clause that a comma or an "and" starts afresh.
type phrase struct {
	unknown  int
	hasNoun  bool
	topic    bool // "name of the API key"
	governed bool // "trouble with your password"
	yours    bool
}

func (s sentence) read() reading {
	r := reading{empty: true}
	var c clause
	var all trait
	for i, t := range s.terms {
		if i > 0 && t.gap > space {
			c.pause(t.gap)
		}
		if t.traits.has(nouns) && !s.qualifiesNext(i, c.stance) {
			r.mentions = append(r.mentions, s.mention(i, c))
		}
		c.advance(s, i)
		if c.stance < excluded {
			r.clues |= t.traits & (pointers | doubts)
		}
		if t.traits.has(asksForIt) && c.stance == asked {
			r.asksForIt = r.mentions == nil && r.unknown == 0
			r.askForLast()
		}
		if t.unknown() {
			r.unknown++
		}
		all |= t.traits
		r.empty = r.empty && t.traits.has(filler|yours|asks)
	}
	if all.has(discusses) { // "We keep only the last four digits" limits no answer
		r.clues &^= partOnly
	}
	r.harmless = r.mentions == nil && (all.has(topic|secret|ambiguous) || all.has(qualifier) && r.unknown == 0)
	return r
}

// askForLast takes an "enter it" to mean the last noun.
func (r *reading) askForLast() {
	if len(r.mentions) > 0 {
		r.mentions[len(r.mentions)-1].stance = asked
	}
}

func (c *clause) pause(g gap) {
	c.later, c.mayTurn, c.which = true, true, false
	c.phrase = phrase{}
	if c.stance == queried || c.stance == discussed && g > comma {
		c.stance = named
	}
}

func (c *clause) advance(s sentence, i int) {
	t := s.terms[i]
	is := t.traits.has
	switch {
	case is(example):
		c.stance = quoted
	case is(negation) && !s.negationLast:
		c.stance, c.verbsRun, c.mayTurn = max(c.stance, excluded), true, false
	case is(contrast):
		*c = clause{later: true}
	case is(question):
		c.stance = max(c.stance, queried)
	case is(asks | asksForIt):
		if c.stance < queried || c.stance == excluded && c.mayTurn && !c.verbsRun {
			c.stance = asked
		}
		c.phrase = phrase{}
	case is(discusses):
		c.stance = max(c.stance, discussed)
	case is(and | or):
		c.mayTurn = is(and)
		if !c.governed {
			c.phrase = phrase{}
		}
	case is(which):
		c.which = true
	case is(preposition | of):
		c.governed = c.hasNoun && !s.ownerFirst
	case is(states):
		if c.stance == named && !s.ownerFirst {
			c.stance = discussed
		}
	case is(relative):
		if c.hasNoun && !s.ownerFirst { // "the variable that holds the API key"
			c.stance = max(c.stance, discussed)
		}
	case is(filler | yours):
	default:
		c.verbsRun = false
		c.topic = c.topic || is(topic)
		c.hasNoun = c.hasNoun || !is(digitsNoun)
		if t.unknown() {
			c.unknown++
			c.governed = c.governed && !s.at(i-1).traits.has(preposition|of) // "Bank of Ruritania password"
		}
	}
	c.yours = c.yours || is(yours)
}

func (s sentence) mention(i int, c clause) mention {
	m := mention{sense: s.terms[i].sense, stance: c.stance, yours: c.yours, opens: !c.later}
	// In 管理画面のパスワード the topic is what the password belongs to.
	remote := c.topic && !s.ownerFirst || c.governed || c.unknown > maxUnknown
	if m.stance <= asked && remote || m.stance == named && s.nounFirst && c.unknown > 0 {
		m.stance = discussed
	}
	switch {
	case s.verbLast && m.stance <= discussed && !c.governed:
		m.stance = s.finalVerb(s.after(i), m.stance)
	case m.stance == named && isSubject(s.after(i), c.which):
		m.stance = discussed
	}
	q := s.qualifierOf(i)
	m.beside = q.traits & pointers
	if m.beside == 0 {
		m.unknownOf = q.unknown() || q.traits.has(topic)
		m.knownOf = q.traits.has(qualifier)
	}
	return m
}

// qualifiesNext reports whether the noun at i only describes what follows it.
func (s sentence) qualifiesNext(i int, current stance) bool {
	rest := s.after(i)
	for j, next := range rest {
		is := next.traits.has
		switch {
		case is(secret | ambiguous | topic | discusses):
			return true
		case is(states):
			return !s.verbLast && j+1 < len(rest) // "My password is:" still asks
		case is(plainNouns), s.ownerFirst && (is(of) || current != asked && is(qualifier|pointers)):
		default:
			// Only in English can an adjective or a verb not follow the object.
			return next.unknown() && !s.headFirst && (!s.verbLast || current != asked)
		}
	}
	return false
}

// qualifierOf returns the word that says what sort of thing the noun at i is.
func (s sentence) qualifierOf(i int) term {
	if s.headFirst || s.at(i+1).traits.has(of) && !s.ownerFirst { // "code of conduct"
		for _, t := range s.after(i) {
			if !t.traits.has(of | filler | yours) {
				return t
			}
		}
	} else if s.terms[i].gap == space {
		return s.at(i - 1)
	}
	return noWord
}

// isSubject reports whether the rest of the clause says something about the
// noun before it: "The API key for staging has expired", "Which key do we revoke?".
func isSubject(rest []term, afterWhich bool) bool {
	for i, t := range rest {
		is, goesOn := t.traits.has, i+1 < len(rest)
		switch {
		case afterWhich && is(discusses|topic):
			return true
		case afterWhich:
		case is(relative | question | which):
			return goesOn && rest[i+1].traits.has(discusses)
		case is(states | negation):
			return goesOn
		}
	}
	return false
}

// finalVerb returns the stance that the rest of the clause gives the noun before
// it, in a language that puts verbs there.
func (s sentence) finalVerb(rest []term, sofar stance) stance {
	unknown := 0
	for i, t := range rest {
		is := t.traits.has
		switch {
		case is(negation):
			return excluded
		case sofar == asked && !s.ownerFirst && !is(and):
		case is(asks) && unknown <= maxUnknown:
			sofar = asked
		case is(discusses | question), is(topic) && s.ownerFirst, is(states) && i+1 < len(rest):
			return discussed
		case sofar == asked && !is(filler|or|nouns): // a later negation is another verb's
			return asked
		case t.unknown():
			unknown++
		}
	}
	return sofar
}
