package form

import (
	"iter"
	"slices"
	"strconv"

	"sayso/render/jsontree"
)

// Node is one control or group on a page, with what it holds. Its exported
// fields and Input are all that a page needs to draw it.
//
// Every answer makes one for each field, twice over with its receipt. So the
// small fields stand together, where they need no padding.
type Node struct {
	Widget Widget
	// ID is unique on the page and survives redrawing. Name is what the control posts under.
	ID, Name string

	Label, Hint string
	Note        string // Sayso's own hint, such as a range
	Error       string
	// Missing is the message for leaving it empty, if that is sure to be refused.
	Missing string
	// Invalid is the message for what the browser can tell is wrong: half a date, a file too large.
	Invalid string

	Text    string // what an Input holds, or a Fixed or File shows
	Options []Option
	// Unmatched is what was typed to search a list, and has picked none of its options.
	Unmatched string
	Confirm   *Confirmation
	// LostFile is the name of a file that was chosen, and is not on the server.
	LostFile string

	Children []*Node
	Hidden   []Hidden
	// Add stands below a group or list. Row stands beside one of its rows.
	Add *Button
	Row []Button

	Kind     Kind
	Optional bool
	ReadOnly bool
	// Reshapes says that changing it may change which fields are shown.
	Reshapes bool

	role      role
	lockState lockState
	needed    bool
	choice    bool // a Group that is a question and the control of its branch, not an object
	undecided bool // an object whose branch is not known yet
	touched   bool // it holds something other than a default
	fresh     bool // the last answers brought it up
	dependent bool // a fork brought it up
	oversized bool // it holds a data URL past the limit

	base       *field      // before its forks
	field      *field      // after them
	attributes *Attributes // may be shared with other nodes; see OwnAttributes
	key        string      // in its parent, if that is an object
	pointer    string
	value      *jsontree.Value
	start      *jsontree.Value
	held       *jsontree.Value // what its controls hold, even if that is left out of the answer
	asks       *fork           // the fork that it decides
	problem    string          // why what was typed is no value
	strays     []string        // keys of a given object that it has no field for
	upload     *UploadedFile
	postedFile string // what a File node posts
	lock       *lock
}

// role is what a node is to its parent.
type role uint8

const (
	helper   role = iota // it adds no value of its own
	asMember             // of an object
	asItem               // of an array
	asEntry              // a key and a value
	asWhole              // the chosen branch
)

// Option is one thing that can be picked.
type Option struct {
	Value, Label, Hint string
	Heading            string // set on the first option of a day
	Chosen             bool
	Rank               int // from 1, in a Ranked node
}

// Confirmation is a box with which the person vouches for an unlikely value in an Input.
type Confirmation struct {
	Name, Value, Label string
	Ticked             bool
}

// Hidden is an input that carries the page's state.
type Hidden struct{ Name, Value string }

// Button redraws the page, by posting Action under ActionName.
type Button struct {
	Action string
	Label  string
	Target string // what it acts on, for a screen reader
	// Lands is the id of what the next page opens at, if that is not the button's own node.
	Lands string
}

// all yields n and everything below it, in the page's order.
func (n *Node) all() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, c := range n.Children {
		if !c.walk(yield) {
			return false
		}
	}
	return true
}

// setPointers gives n and each node below it its pointer. A node without a value gets the one that it would have.
func (n *Node) setPointers(pointer string) {
	n.pointer = pointer
	items := 0
	for _, child := range n.Children {
		switch child.role {
		case asMember:
			child.setPointers(jsontree.Pointer(pointer, child.key))
		case asItem:
			if child.isItem() {
				child.setPointers(pointer + "/" + strconv.Itoa(items))
				items++
			}
		case asEntry:
			key, value := child.Children[0], child.Children[1]
			value.setPointers(jsontree.Pointer(pointer, value.key))
			key.setPointers(value.pointer)
		case asWhole, helper:
			child.setPointers(pointer)
		}
	}
}

// child returns the member with a key, or nil.
func (n *Node) child(key string) *Node {
	for _, c := range n.Children {
		if c.role == asMember && c.key == key {
			return c
		}
	}
	return nil
}

// takesInput reports whether the person can enter anything at or below n.
func (n *Node) takesInput() bool {
	for below := range n.all() {
		if below.Kind != Absent && below.Kind != Fixed && below.Kind != Group && !below.ReadOnly || below.Add != nil {
			return true
		}
	}
	return false
}

// collects reports whether the node's value is an array of what it holds.
func (n *Node) collects() bool { return n.Kind == List || n.Kind == Many || n.Kind == Ranked }

// relabel names a node, and its first child if that speaks for it.
func (n *Node) relabel(label string) {
	n.Label = label
	if n.Widget == Bare {
		n.Children[0].Label = label
	}
}

// chosen returns the first option that is picked, or nil.
func (n *Node) chosen() *Option {
	if i := slices.IndexFunc(n.Options, func(o Option) bool { return o.Chosen }); i >= 0 {
		return &n.Options[i]
	}
	return nil
}
