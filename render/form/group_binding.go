package form

import (
	"cmp"

	"sayso/render/jsontree"
)

// group binds an object's members and entries. s is nil where the field has no forks.
func (b *binder) group(n *Node, p position, s *shaping) {
	fl := n.field
	n.value = &jsontree.Value{Kind: jsontree.Object}
	n.value.Grow(len(fl.members))
	n.Children = make([]*Node, 0, len(fl.members))
	for _, m := range fl.members {
		n.Children = append(n.Children, b.member(p, fl, m, s))
	}
	if s != nil {
		n.Children = s.orderFields(n.Children)
	}
	for _, c := range n.Children {
		if c.role == asMember && c.value != nil {
			n.value.Set(c.key, c.value)
		}
		n.touched = n.touched || c.touched
		if n.Widget == Location && (c.key == "latitude" || c.key == "longitude" || c.key == "accuracy") {
			c.Label, c.Note = cmp.Or(c.field.title, b.Locale.T("location."+c.key)), ""
			c.OwnAttributes().Part = c.key
		}
	}

	var others []jsontree.Member
	for _, m := range p.start.Members() {
		if fl.byKey[m.Key] == nil {
			others = append(others, m)
		}
	}
	if fl.entries {
		b.entries(n, p, others)
		return
	}
	for _, m := range others {
		n.strays = append(n.strays, m.Key)
	}
}

func (b *binder) member(p position, fl *field, m *member, s *shaping) (n *Node) {
	at := p.below(m.set, "_"+m.token, p.start.Get(m.key)).require(m.required, p)
	at.label, at.purpose, at.inTree = m.label, m.purpose, p.prefilled && fl.recursive
	at.answered, at.lock = p.prefilled && b.Correction != nil, p.lock.below(m.key)
	at.keyBytes += len(m.key)
	if s == nil {
		n = b.bind(at)
	} else {
		n = b.shapedMember(at, m, s)
	}
	n.role, n.key = asMember, m.key
	return n
}
