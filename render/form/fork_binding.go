package form

import (
	"cmp"
	"slices"

	"sayso/render/schema"
)

// shaping is a variant that is being bound.
type shaping struct {
	*variant
	*drawnFields
}

// shape binds one way that a field's forks went.
func (b *binder) shape(p position, base *field, s shaping) *Node {
	if len(s.choosers) == 0 && s.kind != Group {
		return b.plain(p, s.field)
	}
	n := &Node{Kind: Group, ID: p.id, field: s.field, ReadOnly: p.readOnly, undecided: s.undecided}
	// With no fields of its own, or no type, the field is nothing until its question is answered.
	leads := len(s.choosers) > 0 && (len(base.members) == 0 || base.kind != Group)
	if s.kind == Group && !slices.ContainsFunc(s.choosers, func(c chooser) bool { return c.constant() != nil }) {
		n.Widget = s.widget
		b.group(n, p, &s)
	} else {
		b.branch(n, p, s)
		leads = true
	}
	if leads {
		n.Widget = Bare
		lead := s.choosers[0].Node
		n.Children = slices.Insert(slices.DeleteFunc(n.Children, func(c *Node) bool { return c == lead }), 0, lead)
	}
	for i, c := range s.choosers {
		n.touched = n.touched || c.touched
		c.Optional = leads && i == 0 && (!p.required && !p.row || base.blank != nil)
		if inevitable := n.choice || c.fork.tag != ""; inevitable && !c.Optional {
			b.requireChoice(c, p)
		}
	}
	return n
}

// requireChoice makes a question one that must be answered.
func (b *binder) requireChoice(c chooser, p position) {
	if c.picked < 0 && !b.exact { // an answer in JSON is the validator's to judge
		c.problem = b.Locale.T("error.choose")
	}
	if p.firm && !p.readOnly {
		c.Missing = b.Locale.T("error.choose")
	}
}

// branch binds a union whose chosen branch is no object: its questions, and
// then the branch's control if it needs one.
func (b *binder) branch(n *Node, p position, s shaping) {
	n.choice = true
	for _, c := range s.choosers {
		n.Children, n.value = append(n.Children, c.Node), cmp.Or(n.value, c.constant())
	}
	last := s.choosers[len(s.choosers)-1]
	if n.value != nil || last.picked < 0 || s.kind == Absent {
		return
	}
	picked := last.Options[last.picked]
	start := p.start
	if start != nil && !b.exact && s.types&typeOf(start) == 0 { // it is another branch's
		start = nil
	}
	at := p.below(s.set, "--b"+picked.Value, start).require(true, p)
	first := s.isNew(at.id)
	at.depth, at.purpose, at.fresh = p.depth, p.purpose, at.fresh || first
	at.lock = p.lock
	inner := b.plain(at, s.field)
	inner.Label, inner.role, inner.fresh, inner.needed, inner.start = picked.Label, asWhole, first, true, at.start
	b.countBytes(inner)
	inner.base = &field{set: s.set} // the union's blank, default and readOnly are not this branch's
	b.decideValue(inner, at, inner.base)
	n.Children, n.value, n.touched = append(n.Children, inner), inner.value, inner.touched
}

// shapedMember binds a member of an object with forks.
func (b *binder) shapedMember(at position, m *member, s *shaping) *Node {
	// The key that picks a branch must go on offering the others.
	if own := s.narrowing[m.key]; own != nil {
		at.set = setOf(slices.DeleteFunc(slices.Clone(m.schemas), func(part *schema.Schema) bool { return slices.Contains(own, part) })...)
	}
	if s.undecided && s.awaitsBranch(m) {
		at.set, at.required = setOf(b.form.graph.Nothing), false
	}
	// A later round reuses what it can, or nested conditions would cost a power of their depth.
	memo := binding{m.key, at.key, m.required}
	n := s.bound[memo]
	if n == nil {
		first := s.isNew(at.id)
		at.fresh, at.tag = at.fresh || first, s.tags[m.key]
		n = b.bind(at)
		n.fresh, s.bound[memo] = first, n
	}
	if s.triggers[m.key] {
		for below := range n.all() {
			below.Reshapes = below.Kind != Group && below.Kind != List
		}
	}
	return n
}
