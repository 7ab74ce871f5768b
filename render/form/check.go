package form

import (
	"cmp"

	"sayso/render/jsontree"
)

// Check validates an answer that came as JSON, exactly as it is. It adds the
// readOnly values that data leaves out.
func (f *Form) Check(env Env, data *jsontree.Value) (answer *Answer, faults []Fault) {
	f.exclusive(func() {
		b := &binder{Env: env, exact: true}
		root := f.bind(b, data)
		if faults = b.check(root); len(faults) > 0 {
			return
		}
		g := b.guard(root, env.Prefill)
		if faults = g.faults; len(faults) > 0 {
			return
		}
		for _, o := range g.omitted {
			o.object.Set(o.Key, o.Value)
		}
		if f.graph.budget.spent() || len(g.omitted) > 0 && !accepts([]*schema{f.graph.root}, data) {
			faults = []Fault{{Message: b.Locale.T("error.combination")}}
			return
		}
		answer, faults = b.answer(root)
	})
	return answer, faults
}

// guarded is how an answer departs from its readOnly values.
type guarded struct {
	faults  []Fault
	omitted []omission
}

type omission struct {
	object *jsontree.Value
	jsontree.Member
}

func (g *guarded) add(more guarded) {
	g.faults, g.omitted = append(g.faults, more.faults...), append(g.omitted, more.omitted...)
}

// guard holds the readOnly fields at and below n to what the page would show there.
func (b *binder) guard(n *Node, given *jsontree.Value) (g guarded) {
	if n.field == nil || !b.form.graph.budget.take(1) {
		return g
	}
	if given = cmp.Or(given, n.base.fallback); n.base.readOnly {
		asked := given == nil && n.needed // nobody else will give it
		if n.value != nil && !asked && !n.value.Equal(given) {
			g.faults = []Fault{{Pointer: n.pointer, Message: b.Locale.T("error.readOnly")}}
		}
		return g
	}
	for i, c := range n.Children {
		switch {
		case c.role == asWhole:
			g.add(b.guard(c, given))
		case c.role == asEntry:
			g.add(b.guard(c.Children[1], given.Get(c.Children[1].key)))
		case c.role == asItem && i < len(n.field.prefix):
			g.add(b.guard(c, given.At(i)))
		case c.role == asItem:
			g.add(b.guardRow(c, given.At(i), given.List()))
		case c.role == asMember:
			g.add(b.guardMember(n, c, given.Get(c.key)))
		}
	}
	return g
}

func (b *binder) guardMember(parent, n *Node, given *jsontree.Value) guarded {
	if n.value != nil || !n.base.readOnly {
		return b.guard(n, given)
	}
	if given = cmp.Or(given, n.base.fallback); given == nil || !parent.value.Is(jsontree.Object) {
		return guarded{}
	}
	return guarded{omitted: []omission{{parent.value, jsontree.Member{Key: n.key, Value: given}}}}
}

// guardRow lets a row be any one of the given rows, since they can be moved and removed.
func (b *binder) guardRow(n *Node, own *jsontree.Value, rows []*jsontree.Value) guarded {
	g := b.guard(n, own)
	if len(g.faults) == 0 {
		return g
	}
	for _, row := range rows {
		if moved := b.guard(n, row); len(moved.faults) == 0 {
			return moved
		}
	}
	return g
}
