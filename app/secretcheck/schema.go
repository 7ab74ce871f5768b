package secretcheck

import (
	"cmp"

	"sayso/render/jsontree"
)

// InSchema returns a finding for each field of a JSON Schema that asks for a
// secret, in the order of the form. It accepts any value, valid schema or not.
func InSchema(schema *jsontree.Value) []Finding {
	root := place{Value: schema}
	c := checker{
		references: references{root: root},
		budget:     workBudget,
		shapes:     map[*jsontree.Value]shape{},
		read:       map[*jsontree.Value]bool{},
		entered:    map[visit]bool{},
		parsed:     map[string][]reading{},
		declared:   map[string]bool{},
		reported:   map[string]bool{},
	}
	c.check(root, "", setting{})
	return c.findings
}

// workBudget bounds how much is read again for the sake of shared definitions,
// in keywords and words. Past it each schema is still read once, so padding
// cannot hide a field.
const workBudget = 200_000

// checker holds the state of one InSchema call.
type checker struct {
	references references
	budget     int
	shapes     map[*jsontree.Value]shape
	read       map[*jsontree.Value]bool // included in some field
	entered    map[visit]bool
	parsed     map[string][]reading
	declared   map[string]bool // the names of the properties so far
	reported   map[string]bool // by pointer
	typed      int             // how many fields so far take typing
	findings   []Finding
}

type visit struct {
	schema  *jsontree.Value
	setting setting
}

func (c *checker) check(p place, name string, around setting) {
	s := c.shapeOf(p)
	if s == closed || c.entered[visit{p.Value, around}] {
		return
	}
	c.entered[visit{p.Value, around}] = true
	f := &field{names: []string{name}, included: map[*jsontree.Value]bool{}}
	c.include(f, p)
	w := c.wordingOf(f, around)

	if s == group && !f.hasMembers() && p.pointer != "" {
		s = freeText // an object without properties is typed in freely
	}
	if s != group {
		c.typed++
		k := cmp.Or(w.asksFor(), f.constrainedTo())
		if k == none && w.isEmpty() {
			k = around.kind
		}
		if s.holds(k) {
			c.report(p, k)
		}
	}
	if f.hasMembers() {
		c.checkMembers(p, f, w, around)
	}
}

func (c *checker) checkMembers(p place, f *field, w wording, around setting) {
	inner := w.passesOn(around)
	typed, found := c.typed, len(c.findings)
	for _, part := range f.parts {
		c.checkProperties(f, part, inner)
	}
	for _, part := range f.parts {
		c.checkUndeclared(part.child("required"))
	}
	for _, g := range f.groups {
		c.check(g, "", inner)
	}
	// A heading can ask for what a field with a bland label then takes.
	if c.typed > typed && len(c.findings) == found {
		c.report(p, c.headingOf(f).asksFor())
	}
}

func (c *checker) checkProperties(f *field, part place, inner setting) {
	for _, keyword := range []string{"properties", "patternProperties"} {
		properties := part.child(keyword)
		c.budget -= len(properties.Members())
		for _, m := range properties.Members() {
			c.declared[m.Key] = true
			if !c.refinesClosed(f, m) {
				c.check(properties.child(m.Key), m.Key, inner)
			}
		}
	}
}

// checkUndeclared checks the required names that no schema describes: the form
// draws a field for each of them too.
func (c *checker) checkUndeclared(required place) {
	c.budget -= len(required.List())
	for i, name := range required.List() {
		if !c.declared[name.Str()] {
			w := wording{passages: []passage{{label, c.parse(name.Str())}}}
			c.report(required.item(i), w.asksFor())
		}
	}
}

// refinesClosed reports whether m only adds a rule, say under "then", to a
// property that the field's main schema declares as a choice or a boolean.
func (c *checker) refinesClosed(f *field, m jsontree.Member) bool {
	declared := f.parts[0].child("properties").child(m.Key)
	return declared.Value != nil && c.shapeOf(declared) == closed
}

func (c *checker) report(p place, k kind) {
	if k != none && !c.reported[p.pointer] {
		c.reported[p.pointer] = true
		c.findings = append(c.findings, Finding{p.pointer, k.String()})
	}
}
