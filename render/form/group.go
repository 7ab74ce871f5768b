package form

import (
	"cmp"
	"slices"

	"sayso/render/jsontree"
)

// group binds an object's members and entries. v is nil where the field has no forks.
func (b *binder) group(n *Node, p place, v *variant) {
	fl := n.field
	n.value = &jsontree.Value{Kind: jsontree.Object}
	n.Children = make([]*Node, 0, len(fl.members))
	for _, m := range fl.members {
		n.Children = append(n.Children, b.member(p, m, v))
	}
	if v != nil {
		n.Children = v.arrange(n.Children)
	}
	for _, c := range n.Children {
		if c.role == asMember && c.value != nil {
			n.value.Set(c.key, c.value)
		}
		n.touched = n.touched || c.touched
		if n.Widget == Location && (c.key == "latitude" || c.key == "longitude" || c.key == "accuracy") {
			c.Label, c.Input.Part, c.Note = cmp.Or(c.field.title, b.Locale.T("location."+c.key)), c.key, ""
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

func (b *binder) member(p place, m *member, v *variant) *Node {
	at := p.below(m.set, "_"+m.token, p.start.Get(m.key)).require(m.required, p)
	at.label, at.purpose = m.label, m.purpose
	if v == nil {
		n := b.bind(at)
		n.role, n.key = asMember, m.key
		return n
	}

	// A later round reuses what it can, or nested conditions would cost a power of their depth.
	memo := m.token + m.set.key
	if m.required {
		memo = "!" + memo
	}
	if v.bound[memo] == nil {
		first := v.isNew(at.id)
		at.fresh, at.tag = at.fresh || first, v.tags[m.key]
		n := b.bind(at)
		n.role, n.key, n.fresh = asMember, m.key, first
		v.bound[memo] = n
	}
	n := v.bound[memo]
	if v.triggers[m.key] {
		for below := range n.all() {
			below.Reshapes = below.Kind != Group && below.Kind != List
		}
	}
	return n
}

// arrange puts each field that a fork brought up right after what decided that fork.
func (v *variant) arrange(members []*Node) []*Node {
	following := map[string][]*Node{}
	for i, m := range v.members {
		members[i].dependent = v.after[m.from] != ""
		following[v.after[m.from]] = append(following[v.after[m.from]], members[i])
	}
	for _, c := range v.choosers {
		following[c.after] = append(following[c.after], c.Node)
	}
	var arranged []*Node
	var add func(anchor string)
	add = func(anchor string) {
		nodes := following[anchor]
		delete(following, anchor)
		for _, n := range nodes {
			if arranged = append(arranged, n); n.role == asMember {
				add(v.byKey[n.key].token)
			} else {
				add(n.ID)
			}
		}
	}
	add("")
	for _, m := range v.members { // in case anchors form a circle
		add(v.after[m.from])
	}
	return arranged
}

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
