package secretcheck

import (
	"path"

	"sayso/render/jsontree"
)

// field is a schema together with all that it includes.
type field struct {
	names    []string // its own, then those of the definitions that it refers to
	parts    []place
	included map[*jsontree.Value]bool
	groups   []place // its branches and rows that have members of their own
}

// include adds a schema to the field, with all that applies to the same value.
func (c *checker) include(f *field, p place) {
	c.budget--
	if f.included[p.Value] || c.budget < 0 && c.read[p.Value] {
		return
	}
	f.included[p.Value], c.read[p.Value] = true, true
	f.parts = append(f.parts, p)
	c.budget -= len(p.Members())

	if target, ok := c.references.target(p.Value); ok {
		f.names = append(f.names, path.Base(target.pointer))
		c.include(f, target)
	}
	for _, part := range p.schemas("allOf", "then", "else") {
		c.include(f, part)
	}
	for _, keyword := range []string{"dependencies", "dependentSchemas"} {
		dependent := p.child(keyword)
		for _, m := range dependent.Members() {
			c.include(f, dependent.child(m.Key))
		}
	}
	for _, inner := range p.schemas("anyOf", "oneOf", "items", "prefixItems", "additionalItems", "unevaluatedItems") {
		c.budget--
		switch c.shapeOf(inner) {
		case closed: // an option titled "Password" is picked, not typed
		case group:
			f.groups = append(f.groups, inner)
		default:
			c.include(f, inner)
		}
	}
	f.groups = append(f.groups, p.schemas("additionalProperties", "unevaluatedProperties")...)
}

func (f *field) hasMembers() bool {
	for _, p := range f.parts {
		if p.Get("properties") != nil || p.Get("patternProperties") != nil {
			return true
		}
	}
	return len(f.groups) > 0
}

// wordingOf gathers all that the field says, the most telling first.
func (c *checker) wordingOf(f *field, around setting) wording {
	w := wording{clues: around.clues}
	add := func(r register, text string) {
		if text != "" {
			w.passages = append(w.passages, passage{r, c.parse(text)})
		}
	}
	for _, p := range f.parts {
		add(label, p.Get("title").Str())
	}
	for _, name := range f.names {
		if len(w.passages) == 0 {
			add(label, name)
		} else {
			add(hiddenName, name)
		}
	}
	for _, p := range f.parts {
		add(hiddenName, p.Get("format").Str())
		add(help, p.Get("description").Str())
		for _, hints := range hintsOf(p) {
			add(hiddenName, hints.Get("widget").Str())
			add(help, hints.Get("placeholder").Str())
		}
		_, clues := readPattern(c.spend(p.Get("pattern").Str()))
		w.clues |= clues
		if below(p.Get("maxLength"), 12) || below(p.Get("maximum"), 1e11) { // too short for a whole card number
			w.clues |= partOnly
		}
	}
	return w
}

// headingOf gathers what a group says above its members.
func (c *checker) headingOf(f *field) wording {
	var w wording
	for _, p := range f.parts {
		for _, keyword := range []string{"title", "description"} {
			w.passages = append(w.passages, passage{heading, c.parse(p.Get(keyword).Str())})
		}
	}
	return w
}

// parse reads each text once, however many fields share it.
func (c *checker) parse(text string) []reading {
	sentences, ok := c.parsed[c.spend(text)]
	if !ok {
		sentences = parse(text)
		c.parsed[text] = sentences
	}
	return sentences
}

// spend charges a text to the budget, and returns it.
func (c *checker) spend(text string) string {
	const bytesPerStep = 16
	c.budget -= len(text) / bytesPerStep
	return text
}

// constrainedTo returns the secret that the field's pattern or sample is made
// for, whatever the field is called.
func (f *field) constrainedTo() kind {
	for _, p := range f.parts {
		if k, _ := readPattern(p.Get("pattern").Str()); k != none {
			return k
		}
		for _, hints := range hintsOf(p) {
			if k := readSample(hints.Get("placeholder").Str()); k != none {
				return k
			}
		}
	}
	return none
}

func hintsOf(p place) [2]*jsontree.Value {
	return [2]*jsontree.Value{p.Get("x-sayso"), p.Get("x-runitby")}
}
