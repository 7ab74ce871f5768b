package form

import (
	"slices"

	"sayso/render/jsontree"
)

// entries binds the rows in which the person names a key and gives its value.
func (b *binder) entries(n *Node, p place, start []jsontree.Member) {
	fl := n.field
	starters := 0
	if len(fl.members) == 0 && p.required && !b.exact && !b.form.field(b.form.entry(fl, "")).recursive {
		starters = 1
	}
	rows := b.rows(n, p, len(start), starters)
	for position, r := range rows {
		var from jsontree.Member
		var startKey *jsontree.Value
		if r.id < len(start) {
			from = start[r.id]
			startKey = jsontree.NewString(from.Key)
		}
		keyAt := p.below(fl.keys, r.suffix+"--key", startKey)
		keyAt.label, keyAt.fresh, keyAt.row = b.Locale.T("form.key"), r.fresh, true
		key := b.bind(keyAt)
		key.Reshapes = slices.ContainsFunc(fl.parts, func(p *schema) bool { return len(p.patterned) > 0 })

		valueAt := p.below(b.form.entry(fl, key.value.Str()), r.suffix+"--value", from.Value)
		valueAt.label, valueAt.fresh, valueAt.row, valueAt.required = b.Locale.T("form.value"), r.fresh, true, key.value != nil
		value := b.bind(valueAt)
		value.key = key.value.Str()

		entry := &Node{
			Kind: Group, Widget: Entry, ID: p.id + r.suffix, role: asEntry, Children: []*Node{key, value},
			Label: b.Locale.T("form.item", "Number", position+1), touched: key.touched || value.touched,
		}
		if key.needed = entry.touched; key.value != nil {
			b.addEntry(n, key, value)
		}
		if !p.readOnly {
			entry.Row = []Button{{"remove:" + entry.ID, b.Locale.T("form.remove"), entry.Label}}
		}
		n.Children, n.touched = append(n.Children, entry), n.touched || entry.touched
	}
	most := -1
	for _, part := range fl.parts {
		most = tighter(most, part.MaxProperties)
	}
	b.offerRow(n, p, len(rows), most)
}

func (b *binder) addEntry(n, key, value *Node) {
	fl, name := n.field, key.value.Str()
	switch {
	case fl.byKey[name] != nil || n.value.Get(name) != nil:
		key.problem = b.Locale.T("error.key.repeated")
	case b.form.field(setOf(b.form.undeclared(fl.speakingOfOthers(), name, false)...)).forbidden():
		key.problem = b.Locale.T("error.key.refused")
		n.strays = append(n.strays, name)
	case value.value != nil:
		n.value.Set(name, value.value)
	}
}
