package form

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// carryRounds bounds how deep the rows and branches may nest that carried values bring up.
const carryRounds = 16

// Carry moves what a page of an earlier form holds into this form. It returns the post that a page of this form
// would make of that, and what was entered and found no place. What is new here has its prefill or default.
func (f *Form) Carry(env Env, earlier *Form, earlierEnv Env, post url.Values) (url.Values, []Aside) {
	c := &carrier{inputs: url.Values{}}
	var before *Node
	earlier.exclusive(func() {
		b := &binder{Env: earlierEnv, post: post}
		before = earlier.bind(b, earlierEnv.Prefill)
		for _, h := range b.hiddenInputs(before) {
			c.inputs.Add(h.Name, h.Value)
		}
	})
	// A carried row or choice brings up controls that the round before did not have.
	var drawn url.Values
	for round := 0; round < carryRounds && (drawn == nil || !maps.EqualFunc(drawn, c.inputs, slices.Equal)); round++ {
		if round > 0 {
			drawn = maps.Clone(c.inputs)
		}
		f.exclusive(func() {
			c.binder, c.placed = &binder{Env: env, post: drawn}, map[piece]bool{}
			after := f.bind(c.binder, env.Prefill)
			c.noteInputs(after)
			c.pair(before, after)
		})
	}
	for name, values := range post {
		if !isFieldInput(name) && name != ActionName { // the button has had its effect on the earlier form
			c.inputs[name] = values
		}
	}
	return c.inputs, before.asides(nil, func(p piece) bool { return c.placed[p.key()] })
}

// carrier fills in a form from the nodes of an earlier one.
type carrier struct {
	*binder
	inputs url.Values
	placed map[piece]bool // by their keys
}

// key leaves out the value, which may be made anew each time.
func (p piece) key() piece { return piece{node: p.node, posted: p.posted} }

// noteInputs takes over what a page with these nodes would post.
func (c *carrier) noteInputs(root *Node) {
	for n := range root.all() {
		for _, h := range n.Hidden {
			c.inputs.Set(h.Name, h.Value)
		}
		var posted []string
		for _, p := range n.pieces() {
			posted = append(posted, p.posted)
		}
		if posted != nil {
			c.set(n, posted)
		}
	}
}

// set makes a control post these values, and no others.
func (c *carrier) set(n *Node, posted []string) {
	if n.Kind != Ranked {
		c.inputs[n.Name] = posted
		return
	}
	for _, o := range n.Options {
		delete(c.inputs, n.Name+"--"+o.Value)
	}
	for i, token := range posted {
		c.inputs.Set(n.Name+"--"+token, strconv.Itoa(i+1))
	}
}

// pair carries what is at and below from to its counterpart.
func (c *carrier) pair(from, to *Node) {
	holdsValues := from.isControl() || from.Kind == List || from.choice
	switch {
	case from.ReadOnly || to.ReadOnly:
	case from.Kind == to.Kind && from.choice == to.choice && !from.isControl():
		c.carryState(from, to)
		c.pairChildren(from, to)
	case !holdsValues:
	case from.isControl() && from.pieces() == nil:
		if from.changed() && to.isControl() { // they emptied it
			c.set(to, nil)
		}
	default:
		c.place(from.flatPieces(), to)
	}
}

// carryState takes over a group's rows, whether it is open, and which of its fields have had their defaults.
func (c *carrier) carryState(from, to *Node) {
	delete(c.inputs, to.ID+openSuffix)
	for _, h := range from.Hidden {
		suffix := strings.TrimPrefix(h.Name, from.ID)
		value := h.Value
		if suffix == seenSuffix {
			seen := strings.Fields(value + " " + c.inputs.Get(to.ID+suffix))
			value = strings.Join(slices.Compact(slices.Sorted(slices.Values(seen))), " ")
		}
		c.inputs.Set(to.ID+suffix, value)
	}
}

// pairChildren pairs those with the same key or row, and then those that alone share a label: a key may have been renamed.
func (c *carrier) pairChildren(from, to *Node) {
	unpaired := map[string]*Node{}
	for _, child := range to.Children {
		unpaired[strings.TrimPrefix(child.ID, to.ID)] = child
	}
	left, right := map[string][]*Node{}, map[string][]*Node{}
	for _, child := range from.Children {
		place := strings.TrimPrefix(child.ID, from.ID)
		if counterpart := unpaired[place]; counterpart != nil {
			c.pair(child, counterpart)
			delete(unpaired, place)
		} else if child.Kind != Absent && child.Row == nil {
			left[child.Label] = append(left[child.Label], child)
		}
	}
	for _, child := range unpaired {
		right[child.Label] = append(right[child.Label], child)
	}
	for label, named := range left {
		if len(named) == 1 && len(right[label]) == 1 {
			c.pair(named[0], right[label][0])
		}
	}
}

// flatPieces returns what a control, or a list or union of controls, holds.
func (n *Node) flatPieces() []piece {
	pieces := n.pieces()
	if n.Kind == List || n.choice {
		for _, child := range n.holders() {
			pieces = append(pieces, child.flatPieces()...)
		}
	}
	return pieces
}
