package form

import (
	"cmp"
	"slices"
)

// orderFields puts each field that a fork brought up right after what decided that
// fork. It takes the nodes of the members, in their order, and adds the choosers.
func (v *variant) orderFields(members []*Node) []*Node {
	following := map[*Node][]*Node{} // under nil, those that follow nothing
	follow := func(n, decider *Node) {
		n.dependent, following[decider] = decider != nil, append(following[decider], n)
	}
	for i, m := range v.members {
		follow(members[i], v.decider(v.cause[m.from], members))
	}
	for _, c := range v.choosers {
		switch tag := v.byKey[c.fork.tag]; {
		case c.fork.union == nil:
			follow(c.Node, nil)
		case c.fork.tag != "" && tag != nil && v.cause[tag.from] != c.fork: // it stands in for the object's own field
			c.Label = cmp.Or(tag.from.Raw.Get("properties").Get(tag.key).Get("title").Str(), tag.label)
			follow(c.Node, members[tag.position])
		default:
			follow(c.Node, v.decider(v.cause[c.fork.union.Owner], members))
		}
	}

	arranged := make([]*Node, 0, len(members)+len(v.choosers))
	var addAfter func(*Node)
	addAfter = func(decider *Node) {
		nodes := following[decider]
		delete(following, decider)
		for _, n := range nodes {
			arranged = append(arranged, n)
			addAfter(n)
		}
	}
	addAfter(nil)
	for _, n := range members { // in case fields bring each other up in a circle
		addAfter(n)
	}
	return arranged
}

// decider returns the last node that a fork goes by, or nil.
func (v *variant) decider(k *fork, members []*Node) *Node {
	if k == nil {
		return nil
	}
	if i := slices.IndexFunc(v.choosers, func(c chooser) bool { return c.fork == k }); i >= 0 {
		return v.choosers[i].Node
	}
	last := -1
	for _, key := range k.triggers {
		if m := v.byKey[key]; m != nil && v.cause[m.from] != k {
			last = max(last, m.position)
		}
	}
	if last < 0 {
		return nil
	}
	return members[last]
}
