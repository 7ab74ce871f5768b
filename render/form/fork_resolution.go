package form

import (
	"slices"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// variant is a field after its forks have gone one way.
type variant struct {
	*field
	choosers  []chooser
	cause     map[*schema.Schema]*fork    // what brought a part in
	triggers  map[string]bool             // the keys that some fork looks at
	tags      map[string]bool             // the keys that a chooser fills in
	narrowing map[string][]*schema.Schema // what branches say of the key that picked them
	undecided bool                        // some union has no branch yet
}

// forked binds a field whose shape may depend on its value. It reads the value
// under one shape, takes the forks by that value, and repeats until they agree.
func (b *binder) forked(p position, base *field) *Node {
	if len(base.forks) == 0 {
		return b.plain(p, base)
	}
	past := b.readDrawnFields(p)
	value := p.start
	if !b.exact {
		value = &jsontree.Value{Kind: jsontree.Object}
	}
	var n *Node
	tried := map[string]bool{} // a contradictory schema goes round in a circle
	for {
		v := b.resolve(p, base, value)
		if tried[v.key] {
			break
		}
		tried[v.key] = true
		n = b.shape(p, base, shaping{v, past})
		value = n.value
		if b.exact || n.choice || !value.Is(jsontree.Object) || !b.form.graph.Budget.Take(len(n.Children)) {
			break
		}
	}
	past.record(n)
	return n
}

// resolve takes every fork, and then those of the outcomes, for an object's value.
func (b *binder) resolve(p position, base *field, value *jsontree.Value) *variant {
	v := &variant{
		field: base, cause: map[*schema.Schema]*fork{},
		triggers: map[string]bool{}, tags: map[string]bool{}, narrowing: map[string][]*schema.Schema{},
	}
	taken := map[any]bool{}
	for {
		var more []*schema.Schema
		for _, k := range v.forks {
			if !taken[k.identity()] {
				taken[k.identity()] = true
				more = append(more, b.take(p, v, k, value)...)
			}
		}
		if len(more) == 0 {
			return v
		}
		v.field = b.form.field(v.with(more...))
	}
}

// take decides one fork, and returns the schemas that apply as a result.
func (b *binder) take(p position, v *variant, k *fork, value *jsontree.Value) []*schema.Schema {
	var schemas []*schema.Schema
	for _, key := range k.triggers {
		v.triggers[key] = true
	}
	switch k.by {
	case byTest:
		if value != nil && schema.Accepts([]*schema.Schema{k.test}, k.relevant(value)) {
			schemas = k.outcomes[0].schemas
		} else {
			schemas = k.outcomes[1].schemas
		}
	case byPresence:
		if value.Get(k.triggers[0]) != nil {
			schemas = k.outcomes[0].schemas
		}
	case byTag:
		schemas = v.takeTagged(k, value.Get(k.triggers[0]))
	case byChoice:
		schemas = v.takeChosen(b.choose(p, k), p.start)
	}
	parts, _ := partsOf(schemas)
	for _, part := range parts {
		if v.cause[part] == nil && !v.has[part] {
			v.cause[part] = k
		}
	}
	return schemas
}

func (v *variant) takeTagged(k *fork, tag *jsontree.Value) []*schema.Schema {
	key := k.triggers[0]
	for _, o := range k.outcomes {
		if tag != nil && hasOption(o.valuesOf(key), tag) {
			v.narrowing[key] = append(v.narrowing[key], o.declared(key)...)
			return o.schemas
		}
	}
	v.undecided = true
	return nil
}

func (v *variant) takeChosen(c chooser, start *jsontree.Value) []*schema.Schema {
	v.choosers = append(v.choosers, c)
	if c.fork.tag != "" {
		v.tags[c.fork.tag] = true
	}
	if c.picked < 0 {
		v.undecided = true
		return nil
	}
	if c.constant() != nil {
		return nil
	}
	picked := c.fork.outcomes[c.picked]
	schemas := picked.schemas
	if !c.given || c.fork.union == nil || c.fork.union.Keyword != "anyOf" {
		return schemas
	}
	// A prefill, or an answer in JSON, may use several branches at once.
	for _, o := range c.fork.outcomes {
		addsKey := func(m jsontree.Member) bool {
			return v.byKey[m.Key] == nil && picked.declared(m.Key) == nil && o.declared(m.Key) != nil
		}
		if slices.ContainsFunc(start.Members(), addsKey) && schema.Accepts(o.schemas, start) {
			schemas = slices.Concat(schemas, o.schemas)
		}
	}
	return schemas
}

// identity is the same for a fork in every variant of its field, each of which finds the unions anew.
func (k *fork) identity() any {
	switch {
	case k.union != nil:
		return k.union
	case k.by == byChoice:
		return k.name
	}
	return k
}

// relevant returns as much of an object as a simple test looks at, so that many
// conditions on a large object do not each copy all of it.
func (k *fork) relevant(object *jsontree.Value) *jsontree.Value {
	simple := every(k.test.Raw.Members(), func(m jsontree.Member) bool { return m.Key == "properties" || m.Key == "required" })
	if !simple || !object.Is(jsontree.Object) {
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
