package form

import (
	"cmp"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// Check validates an answer that came as JSON, exactly as it is. It adds the
// readOnly and locked values that data leaves out.
func (f *Form) Check(env Env, data *jsontree.Value) (answer *Answer, faults []Fault) {
	f.exclusive(func() {
		b, root := f.bindCorrected(env, data)
		faults = b.check(root)
		if len(faults) > 0 {
			return
		}
		g := b.checkReadOnly(root, env.Prefill)
		if len(g.faults) > 0 {
			faults = g.faults
			return
		}
		for _, o := range g.omitted {
			o.object.Set(o.Key, o.Value)
		}
		if f.graph.Budget.Spent() || len(g.omitted) > 0 && !schema.Accepts([]*schema.Schema{f.graph.Root}, data) {
			faults = []Fault{{Message: b.Locale.T("error.combination")}}
			return
		}
		answer, faults = b.answer(root)
	})
	return answer, faults
}

// readOnlyCheck is how an answer departs from its readOnly values.
type readOnlyCheck struct {
	faults  []Fault
	omitted []omission
}

type omission struct {
	object *jsontree.Value
	jsontree.Member
}

func (g *readOnlyCheck) add(more readOnlyCheck) {
	g.faults, g.omitted = append(g.faults, more.faults...), append(g.omitted, more.omitted...)
}

// checkReadOnly holds the readOnly fields at and below n to what the page would show there.
func (b *binder) checkReadOnly(n *Node, given *jsontree.Value) (g readOnlyCheck) {
	if n.field == nil || !b.form.graph.Budget.Take(1) {
		return g
	}
	given = cmp.Or(given, n.base.fallback)
	if n.base.readOnly {
		asked := given == nil && n.needed // nobody else will give it
		if n.value != nil && !asked && !n.value.Equal(given) {
			g.faults = []Fault{{Pointer: n.pointer, Message: b.Locale.T("error.readOnly")}}
		}
		return g
	}
	for i, c := range n.Children {
		switch {
		case c.role == asWhole:
			g.add(b.checkReadOnly(c, given))
		case c.role == asEntry:
			g.add(b.checkReadOnly(c.Children[1], given.Get(c.Children[1].key)))
		case c.role == asItem && i < len(n.field.prefix):
			g.add(b.checkReadOnly(c, given.At(i)))
		case c.role == asItem:
			g.add(b.checkReadOnlyRow(c, given.At(i), given.List()))
		case c.role == asMember:
			g.add(b.checkReadOnlyMember(n, c, given.Get(c.key)))
		}
	}
	return g
}

func (b *binder) checkReadOnlyMember(parent, n *Node, given *jsontree.Value) readOnlyCheck {
	if n.value != nil || !n.base.readOnly {
		return b.checkReadOnly(n, given)
	}
	given = cmp.Or(given, n.base.fallback)
	if given == nil || !parent.value.Is(jsontree.Object) {
		return readOnlyCheck{}
	}
	return readOnlyCheck{omitted: []omission{{parent.value, jsontree.Member{Key: n.key, Value: given}}}}
}

// checkReadOnlyRow lets a row be any one of the given rows, since they can be moved and removed.
func (b *binder) checkReadOnlyRow(n *Node, own *jsontree.Value, rows []*jsontree.Value) readOnlyCheck {
	g := b.checkReadOnly(n, own)
	if len(g.faults) == 0 {
		return g
	}
	for _, row := range rows {
		if moved := b.checkReadOnly(n, row); len(moved.faults) == 0 {
			return moved
		}
	}
	return g
}
