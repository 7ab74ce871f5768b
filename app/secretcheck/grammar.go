package secretcheck

// reading is what one sentence says about secrets.
type reading struct {
	mentions  []mention
	clues     trait
	asksForIt bool // it opens with "enter it", and so asks for what the sentence before named
	plain     bool // it names only something harmless, such as "Mobile number"
	empty     bool // it has only words such as "new" and "value"
}

// mention is a noun that may stand for a secret. A noun that only qualifies
// another, as in "password manager", is none.
type mention struct {
	sense
	stance    stance
	yours     bool // "your password"
	opens     bool // it is in the sentence's first clause
	alone     bool // the sentence has no unknown word
	unknownOf bool // an unknown word qualifies it: "rolling pin"
	knownOf   bool // a qualifier does: "email code"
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

// How many unknown words may come before a noun that is named, or between a
// verb and its object; and how many terms are read after a noun.
const (
	maxUnknown = 3
	lookahead  = 24
)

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
	r := reading{empty: true, plain: true}
	var c clause
	var all trait
	alone := true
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
			if last := len(r.mentions) - 1; last >= 0 {
				r.mentions[last].stance = asked
			} else {
				r.asksForIt = alone
			}
		}
		all |= t.traits
		alone = alone && !t.unknown()
		r.plain = r.plain && t.traits.has(topic|qualifier|filler|yours|of)
		r.empty = r.empty && t.traits.has(filler|yours|asks)
	}
	if all.has(discusses) { // "We keep only the last four digits" limits no answer
		r.clues &^= partOnly
	}
	for i := range r.mentions {
		r.mentions[i].alone = alone
	}
	return r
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
	case is(negation) && !s.negatesBackwards():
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
		c.governed = c.hasNoun && !s.unspaced
	case is(states):
		if c.stance == named && !s.unspaced {
			c.stance = discussed
		}
	case is(relative):
		if c.hasNoun && !s.unspaced { // "the variable that holds the API key"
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

// negatesBackwards reports whether a negation covers only what came before it.
func (l language) negatesBackwards() bool { return l.file == "ja" }

// at returns a term, or outside the sentence a word that means nothing.
func (s sentence) at(i int) term {
	if i < 0 || i >= len(s.terms) {
		return term{sense{traits: filler}, fullStop}
	}
	return s.terms[i]
}

func (s sentence) mention(i int, c clause) mention {
	m := mention{sense: s.terms[i].sense, stance: c.stance, yours: c.yours, opens: !c.later}
	// In 管理画面のパスワード the topic is what the password belongs to.
	remote := c.topic && !s.unspaced || c.governed || c.unknown > maxUnknown
	if m.stance <= asked && remote {
		m.stance = discussed
	}
	switch {
	case s.verbLast && m.stance <= discussed && !c.governed:
		m.stance = s.finalVerb(i, m.stance)
	case m.stance == named && s.isSubject(i, c.which):
		m.stance = discussed
	}
	if q, ok := s.qualifierOf(i); ok && !q.traits.has(pointers) {
		m.unknownOf = q.unknown() || q.traits.has(topic)
		m.knownOf = q.traits.has(qualifier)
	}
	return m
}

// qualifiesNext reports whether the noun at i only describes what follows it.
func (s sentence) qualifiesNext(i int, current stance) bool {
	for j := i + 1; j < i+lookahead; j++ {
		next := s.at(j)
		is := next.traits.has
		switch {
		case next.gap > space:
			return false
		case is(secret | ambiguous | topic | discusses):
			return true
		case is(states):
			return !s.verbLast && s.at(j+1).gap <= space // "My password is:" still asks
		case is(plainNouns), s.unspaced && (is(of) || current != asked && is(qualifier|pointers)):
		default:
			// Only in English can an adjective or a verb not follow the object.
			return next.unknown() && !s.headFirst && (!s.verbLast || current != asked)
		}
	}
	return false
}

// qualifierOf returns the word that says what sort of thing the noun at i is.
func (s sentence) qualifierOf(i int) (term, bool) {
	if !s.headFirst {
		if s.at(i+1).traits.has(of) && !s.unspaced { // "code of conduct"
			return s.at(i + 2), true
		}
		return s.at(i - 1), i > 0 && s.terms[i].gap == space
	}
	for j := i + 1; j < i+lookahead && s.at(j).gap == space; j++ {
		if !s.terms[j].traits.has(of | filler | yours) {
			return s.terms[j], true
		}
	}
	return term{}, false
}

// isSubject reports whether the rest of the clause says something about the
// noun at i: "The API key for staging has expired", "Which key do we revoke?".
func (s sentence) isSubject(i int, afterWhich bool) bool {
	for j := i + 1; j < i+lookahead && s.at(j).gap == space; j++ {
		is := s.terms[j].traits.has
		switch {
		case afterWhich && is(discusses|topic):
			return true
		case afterWhich:
		case is(relative | question | which):
			return s.at(j + 1).traits.has(discusses)
		case is(states | negation):
			return s.at(j+1).gap == space
		}
	}
	return false
}

// finalVerb returns the stance that a verb after the noun at i gives it, in a
// language that puts verbs there.
func (s sentence) finalVerb(i int, sofar stance) stance {
	unknown := 0
	for j := i + 1; j < i+lookahead && s.at(j).gap == space; j++ {
		t := s.terms[j]
		is := t.traits.has
		switch {
		case is(negation):
			return excluded
		case sofar == asked:
			if is(and) || s.unspaced && !is(filler|or|nouns) {
				return asked
			}
		case is(asks) && unknown <= maxUnknown:
			if s.isUndone(j) {
				return excluded
			}
			return asked
		case is(discusses | question), is(topic) && s.unspaced, is(states) && s.at(j+1).gap == space:
			return discussed
		case t.unknown():
			unknown++
		}
	}
	return sofar
}

// isUndone reports whether what follows the verb at i makes it no request:
// 入力しないで, 記入はお控えください, 入力画面.
func (s sentence) isUndone(i int) bool {
	for j := i + 1; j < i+lookahead && s.at(j).gap == space; j++ {
		if !s.terms[j].traits.has(filler) {
			return s.terms[j].traits.has(negation | discusses | topic)
		}
	}
	return false
}
