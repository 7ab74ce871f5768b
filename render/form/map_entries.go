package form

import (
	"slices"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// entries binds the rows in which the person names a key and gives its value.
func (b *binder) entries(n *Node, p position, given []jsontree.Member) {
	fl := n.field
	starters := 0
	if len(fl.members) == 0 && p.required && !b.exact && p.lock == nil && !b.form.field(b.form.entry(fl, "")).recursive {
		starters = 1
	}
	rows := b.rows(n, p, len(given), starters)
	for i, r := range rows {
		var key, value *jsontree.Value
		if r.id < len(given) {
			key, value = jsontree.NewString(given[r.id].Key), given[r.id].Value
		}
		entry := b.entry(n, p, r, key, value)
		entry.Label = b.Locale.T("form.item", "Number", i+1)
		if !p.keepsShape() {
			entry.Row = []Button{b.removeButton(entry, p.id, rows, i)}
		}
		n.Children, n.touched = append(n.Children, entry), n.touched || entry.touched
	}
	most := -1
	for _, part := range fl.parts {
		most = tighter(most, part.MaxProperties)
	}
	b.offerRow(n, p, rows, len(given), most)
}

func (b *binder) entry(object *Node, p position, r row, startKey, startValue *jsontree.Value) *Node {
	fl := object.field
	bind := func(s set, part, under string, start *jsontree.Value, l *lock) *Node {
		at := p.below(s, r.suffix+"--"+part, start)
		at.label, at.fresh, at.row, at.required = b.Locale.T("form."+part), r.fresh, true, true
		at.lock = l
		at.keyBytes += len(under)
		return b.bind(at)
	}
	var keyLock *lock
	if p.lock != nil {
		keyLock = &lock{earlier: startKey}
	}
	key := bind(fl.keys, "key", "", startKey, keyLock)
	key.Reshapes = slices.ContainsFunc(fl.parts, func(p *schema.Schema) bool { return len(p.Patterned) > 0 })
	value := bind(b.form.entry(fl, key.value.Str()), "value", key.value.Str(), startValue, p.lock.below(startKey.Str()))
	value.key = key.value.Str()
	if key.value != nil {
		b.addEntry(object, key, value)
	}
	return &Node{
		Kind: Group, Widget: Entry, ID: p.id + r.suffix, role: asEntry,
		Children: []*Node{key, value}, touched: key.value != nil || key.touched || value.touched,
	}
}

func (b *binder) addEntry(n, key, value *Node) {
	fl, name := n.field, key.value.Str()
	switch {
	case fl.byKey[name] != nil || n.value.Get(name) != nil:
		key.problem = b.Locale.T("error.key.repeated")
	case b.form.field(setOf(b.form.undeclared(fl.speakingOfOthers(), name, false)...)).forbidden():
		n.strays = append(n.strays, name)
		if !b.exact {
			key.problem = b.Locale.T("error.key.refused")
		}
	case value.value != nil:
		n.value.Set(name, value.value)
	}
}
