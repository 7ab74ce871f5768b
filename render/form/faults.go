package form

import (
	"cmp"
	"errors"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// Fault is one thing wrong with an answer.
type Fault struct {
	Pointer string
	Message string
	// ID is that of the node that shows the message. On a sheet, Label says where that is.
	ID, Label string
	// Where the fault is an unknown key: that key, and those that would do.
	Key   string
	Known []string
}

// checker validates a tree's value and puts each message on its node.
type checker struct {
	*binder
	root *Node
	// The validator leaves empty keys out of its paths, so one path may have several nodes.
	byPath map[string][]*Node
	extra  []Fault // those with no node of their own
}

// check returns the faults of a tree, each of which is also on its node.
func (b *binder) check(root *Node) []Fault {
	root.setPointers("")
	c := &checker{binder: b, root: root}
	c.reportMissing(root)
	err := errNoAnswer
	if root.value != nil {
		err = b.form.graph.Validate(root.value)
	}
	if invalid, ok := errors.AsType[*schema.Failure](err); ok {
		c.byPath = make(map[string][]*Node, b.nodes)
		c.index(root)
		c.placeError(invalid)
	}
	// Whatever went wrong, no invalid answer gets through for want of a better message.
	switch {
	case hasFault(root) || len(c.extra) > 0:
	case b.form.graph.Budget.Doubtful():
		root.Error = b.Locale.T("error.complex")
	case err != nil:
		root.Error = b.Locale.T("error.combination")
	}
	return c.faults()
}

var errNoAnswer = errors.New("no answer")

// reportMissing reports what could not be read or is missing, in all that is part of the answer.
func (c *checker) reportMissing(n *Node) {
	n.fail(n.problem)
	if c.looksInto(n) {
		for _, child := range n.Children {
			if child.Kind == Absent && child.needed && child.value == nil && !c.exact {
				n.fail(c.Locale.T("error.combination")) // one answer requires what another forbids
			} else {
				c.reportMissing(child)
			}
		}
		if c.exact {
			c.extra = append(c.extra, n.unknownKeys(n.undecided)...)
		}
	}
	if n.needed && n.value == nil && !hasFault(n) {
		n.Error = c.missing(n)
	}
}

// looksInto reports whether a node's children are part of the answer.
func (c *checker) looksInto(n *Node) bool {
	switch {
	case n.role == asEntry:
		return n.touched
	case n.choice:
		return n.value != nil || n.touched || n.needed
	case n.Kind == List:
		return n.value.Is(jsontree.Array)
	}
	return n.value.Is(jsontree.Object)
}

// unknownKeys returns a fault for each stray. With anyBranch, a key that
// another branch or condition would bring up is none.
func (n *Node) unknownKeys(anyBranch bool) []Fault {
	const most = 20
	var faults []Fault
	for _, key := range n.strays {
		if len(faults) < most && (!anyBranch || !n.field.mayDescribe(key)) {
			faults = append(faults, Fault{Pointer: jsontree.Pointer(n.pointer, key), Key: key, Known: n.field.knownKeys()})
		}
	}
	return faults
}

func (n *Node) fail(message string) { n.Error = cmp.Or(n.Error, message) }

func hasFault(n *Node) bool {
	for below := range n.all() {
		if below.Error != "" {
			return true
		}
	}
	return false
}

func (c *checker) faults() []Fault {
	var faults []Fault
	for n := range c.root.all() {
		if n.Error != "" {
			faults = append(faults, Fault{Pointer: n.pointer, Message: n.Error, ID: n.ID})
		}
	}
	return append(faults, c.extra...)
}
