package form

import (
	"maps"
	"slices"
	"strings"

	"sayso/render/jsontree"
)

// Conditions can chain, and a contradictory schema can make them flip for ever.
const maxRounds = 32

// variant is a field after its forks have gone one way.
type variant struct {
	*field
	// The person's choices, and where the fields of each outcome belong.
	choosers []chooser
	after    map[*schema]string // a part → the key or chooser that brought it in
	triggers map[string]bool
	tags     map[string]bool
	// What earlier rounds and earlier drawings know.
	bound map[string]*Node
	seen  map[string]bool // nil if the page did not say
}

type chooser struct {
	*Node
	after string
}

// forked binds a field whose shape depends on its value. It reads the value
// under one shape, takes the forks by that value, and repeats until they agree.
func (b *binder) forked(p place, base *field) *Node {
	var seen map[string]bool
	if listed, ok := b.post[p.id+"--seen"]; ok && !p.fresh {
		seen = map[string]bool{}
		for token := range strings.FieldsSeq(listed[0]) {
			seen[token] = true
		}
	}
	bound := map[string]*Node{}
	value := p.start
	if !b.exact {
		value = &jsontree.Value{Kind: jsontree.Object}
	}
	var n *Node
	var last *variant
	for range maxRounds {
		v := b.resolve(p, base, value)
		if last != nil && v.key == last.key {
			break
		}
		v.bound, v.seen = bound, seen
		if n, last = b.variant(p, base, v), v; b.exact || !n.value.Is(jsontree.Object) {
			break
		}
		value = n.value
	}
	b.remember(n, p, seen)
	return n
}

// resolve takes every fork, and then those of the outcomes, for an object's value.
func (b *binder) resolve(p place, base *field, value *jsontree.Value) *variant {
	v := &variant{field: base, after: map[*schema]string{}, triggers: map[string]bool{}, tags: map[string]bool{}}
	type identity struct {
		*fork
		*union
	}
	taken := map[identity]bool{}
	for {
		var more []*schema
		for _, k := range v.forks {
			id := identity{k, nil}
			if k.by == byTag || k.by == byChoice { // each field makes these anew
				id = identity{nil, k.union}
			}
			if taken[id] {
				continue
			}
			taken[id] = true
			more = append(more, b.take(p, v, k, value)...)
		}
		if len(more) == 0 {
			return v
		}
		v.field = b.form.field(v.with(more...))
	}
}

// take decides one fork, and returns the schemas that apply as a result.
func (b *binder) take(p place, v *variant, k *fork, value *jsontree.Value) []*schema {
	var anchor string
	for _, key := range k.triggers {
		v.triggers[key] = true
		if m := v.byKey[key]; m != nil && (anchor == "" || m.position > v.byKey[anchor].position) {
			anchor = key
		}
	}
	if anchor != "" {
		anchor = v.byKey[anchor].token
	}
	i := -1
	switch k.by {
	case byTest:
		if i = 1; value != nil && accepts([]*schema{k.test}, only(value, k)) {
			i = 0
		}
	case byPresence:
		if value.Get(k.triggers[0]) != nil {
			i = 0
		}
	case byTag:
		if tag := value.Get(k.triggers[0]); tag != nil {
			i = slices.IndexFunc(k.outcomes, func(o outcome) bool { return findOption(o.valuesOf(k.triggers[0]), newOption(tag).token) != nil })
		}
	case byChoice:
		var n *Node
		n, i = b.choose(p, k)
		var after string
		if k.union != nil {
			after = v.after[k.union.owner]
		}
		v.choosers, anchor = append(v.choosers, chooser{n, after}), n.ID
		v.tags[k.tag] = k.tag != ""
	}
	if i < 0 {
		return nil
	}
	schemas := k.outcomes[i].schemas
	if constant := k.outcomes[i].value; constant != nil {
		v.choosers[len(v.choosers)-1].value = constant
		return nil
	}
	if b.exact && k.by == byChoice && k.union != nil && k.union.keyword == "anyOf" && value.Is(jsontree.Object) {
		for j, o := range k.outcomes { // an answer in JSON may use several branches at once
			if j != i && o.value == nil && accepts(o.schemas, value) {
				schemas = slices.Concat(schemas, o.schemas)
			}
		}
	}
	parts, _ := flatten(schemas)
	for _, part := range parts {
		if _, placed := v.after[part]; !placed && !v.has[part] {
			v.after[part] = anchor
		}
	}
	return schemas
}

// only returns as much of an object as a simple test looks at, so that many
// conditions on a large object do not each copy all of it.
func only(object *jsontree.Value, k *fork) *jsontree.Value {
	if !object.Is(jsontree.Object) || !every(k.test.raw.Members(), func(m jsontree.Member) bool { return m.Key == "properties" || m.Key == "required" }) {
		return object
	}
	part := &jsontree.Value{Kind: jsontree.Object}
	for _, key := range k.triggers {
		if value := object.Get(key); value != nil {
			part.Set(key, value)
		}
	}
	return part
}

// variant binds one way that a field's forks went.
func (b *binder) variant(p place, base *field, v *variant) *Node {
	n := &Node{Kind: Group, ID: p.id, field: v.field, ReadOnly: p.readOnly}
	constant := slices.IndexFunc(v.choosers, func(c chooser) bool { return c.value != nil })
	switch {
	case constant < 0 && v.kind == Group:
		n.Widget = v.widget
		b.group(n, p, v)
	case len(v.choosers) == 0:
		return b.plain(p, v.field)
	default:
		for _, c := range v.choosers {
			n.Children, n.touched = append(n.Children, c.Node), n.touched || c.touched
		}
		if constant >= 0 {
			n.value = v.choosers[constant].value
		} else if v.kind != Absent {
			b.branch(n, p, v)
		}
	}
	if len(v.choosers) > 0 && len(base.members) == 0 {
		n.Widget = Bare
	}
	for _, c := range v.choosers {
		c.Optional = !p.required || base.blank != nil
		n.touched = n.touched || c.touched
	}
	return n
}

// branch adds the control of a chosen branch that is no object.
func (b *binder) branch(n *Node, p place, v *variant) {
	last := v.choosers[len(v.choosers)-1]
	picked := last.Options[max(0, slices.IndexFunc(last.Options, func(o Option) bool { return o.Chosen }))]
	at := p.below(v.set, "--b"+picked.Value, p.start).require(true, p)
	if at.start != nil && v.types&typeOf(at.start) == 0 {
		at.start, at.prefilled = nil, false
	}
	first := v.isNew(at.id)
	at.depth, at.purpose, at.fresh = p.depth, p.purpose, at.fresh || first
	inner := b.plain(at, v.field)
	inner.Label, inner.role, inner.fresh, inner.needed, inner.start = picked.Label, asWhole, first, true, at.start
	b.settle(inner, at, &field{set: v.set})
	n.Children, n.value, n.touched = append(n.Children, inner), inner.value, n.touched || inner.touched
}

// isNew reports whether the last page is known not to have had this node.
func (v *variant) isNew(id string) bool { return v != nil && v.seen != nil && !v.seen[token(id)] }

// remember lists on the page the children that have ever been drawn, since a
// default fills only the first drawing and an unticked box posts nothing.
func (b *binder) remember(n *Node, p place, seen map[string]bool) {
	all := map[string]bool{}
	maps.Copy(all, seen)
	for _, c := range n.Children {
		if c.Kind != Absent && (c.role == asMember || c.role == asWhole) {
			all[token(c.ID)] = true
		}
	}
	n.Hidden = append(n.Hidden, Hidden{p.id + "--seen", strings.Join(slices.Sorted(maps.Keys(all)), " ")})
}
