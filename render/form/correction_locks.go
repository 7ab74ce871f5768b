package form

import (
	"slices"
	"strings"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// lock holds a place in a correction to the earlier answer. A nil lock leaves the place to the person.
type lock struct {
	earlier *jsontree.Value
	// editable has pointers from here to what may change. Around those, rows, keys and branches stay as they are.
	editable []string
}

// lockState is what its lock has made of a node.
type lockState uint8

const (
	unlocked     lockState = iota
	locked                 // it is as it was
	lockedAround           // something below it may change
	editable               // a pointer names it
	lockReleased           // no valid answer could keep it as it was
)

func (b *binder) rootLock() *lock {
	if b.Correction == nil || len(b.Correction.Editable) == 0 || b.exact && !b.sending {
		return nil
	}
	return &lock{earlier: b.Prefill, editable: b.Correction.Editable}
}

// below returns the lock of a member or an item.
func (l *lock) below(token string) *lock {
	if l == nil {
		return nil
	}
	step := jsontree.Pointer("", token)
	next := &lock{earlier: l.earlier.Find(step)}
	for _, pointer := range l.editable {
		if jsontree.Within(pointer, step) {
			next.editable = append(next.editable, pointer[len(step):])
		}
	}
	return next
}

// opens reports whether a pointer names the place itself.
func (l *lock) opens() bool { return slices.Contains(l.editable, "") }

// stateAt decides what a position's lock does. It goes by the schemas that apply there now, so
// a new schema or an edit that the earlier value cannot stand beside opens that value too.
func (p position) stateAt(fl *field) lockState {
	l := p.lock
	if l == nil {
		return unlocked
	}
	isScalar := l.earlier != nil && !isNull(l.earlier) && !l.earlier.Is(jsontree.Object) && !l.earlier.Is(jsontree.Array)
	hasParts := !isScalar && (fl.kind == Group || fl.kind == List || len(fl.forks) > 0)
	switch {
	case l.opens():
		return editable
	case len(l.editable) > 0 && hasParts:
		return lockedAround
	case len(l.editable) > 0 && !isScalar: // one control holds all of its parts
		return editable
	case l.earlier == nil && !p.required, l.earlier != nil && schema.Accepts(fl.schemas, l.earlier):
		return locked
	case l.earlier.Is(jsontree.Object) && hasParts && !fl.entries:
		return lockedAround
	}
	return lockReleased
}

// underLock returns the position with which a node in a state is bound. Only that of lockedAround keeps its lock.
func (b *binder) underLock(p position, state lockState) position {
	switch {
	case b.exact:
	case state == locked:
		p.start, p.readOnly, p.fresh = p.lock.earlier, true, true
	case state == lockReleased && !b.posted(p.id): // the page that was posted had it locked
		p.fresh = true
	}
	if state != lockedAround {
		p.lock = nil
	}
	return p
}

// keepsShape reports whether the person can neither add, remove nor move what a node has.
func (p position) keepsShape() bool { return p.readOnly || p.lock != nil }

// lockedBranch returns the outcome that a question is held to, or -1.
func (p position) lockedBranch(k *fork) int {
	if p.lock == nil || p.lock.earlier == nil || isNull(p.lock.earlier) || k.tag != "" && p.lock.below(k.tag).opens() {
		return -1
	}
	return likeliest(k, p.lock.earlier)
}

// breaksLock reports whether a node of an answer in JSON has what its page would not let a person enter.
func (n *Node) breaksLock() bool {
	switch n.lockState {
	case locked:
		return !n.value.Equal(n.lock.earlier)
	case lockedAround:
		earlier := n.lock.earlier
		isNewKey := func(c *Node) bool { return c.role == asEntry && earlier.Get(c.Children[1].key) == nil }
		return len(n.value.List()) != len(earlier.List()) || size(earlier) > 0 && !n.value.Is(earlier.Kind) || slices.ContainsFunc(n.Children, isNewKey)
	default:
		return false
	}
}

// bindCorrected binds an answer in JSON, after giving it the locked values that it leaves out. One of those may bring up more.
func (f *Form) bindCorrected(env Env, data *jsontree.Value) (*binder, *Node) {
	for round := 0; ; round++ {
		b := &binder{Env: env, exact: true, sending: true}
		root := f.bind(b, data)
		if root.lock == nil {
			return b, root
		}
		if round < carryRounds && root.restoreLocked() {
			continue
		}
		for n := range root.all() {
			if n.breaksLock() {
				n.problem = b.Locale.T("error.locked")
			}
		}
		return b, root
	}
}

// restoreLocked reports whether it has added anything to the objects at and below n.
func (n *Node) restoreLocked() (added bool) {
	for object := range n.all() {
		if object.lockState != lockedAround || !object.value.Is(jsontree.Object) {
			continue
		}
		for _, m := range object.lock.earlier.Members() {
			if object.value.Get(m.Key) == nil && object.holds(m.Key) {
				object.value.Set(m.Key, without(m.Value, nil))
				added = true
			}
		}
	}
	return added
}

// holds reports whether an object's lock keeps one of its earlier members.
func (n *Node) holds(key string) bool {
	member := n.child(key)
	if member == nil {
		return n.field.entries && !n.lock.below(key).opens()
	}
	return member.lockState == locked || member.lockState == lockedAround
}

// showLocks turns what is locked below n into text, and leaves out what of that is blank.
func (b *binder) showLocks(n *Node) {
	n.Optional = n.Optional && n.lockState != lockedAround
	for _, c := range n.Children {
		if c.lockState == locked {
			b.review(c)
		} else {
			b.showLocks(c)
		}
	}
	if n.Widget == Entry {
		return
	}
	n.Children = slices.DeleteFunc(n.Children, func(c *Node) bool {
		return c.lockState == locked && c.Text == "" && c.Error == "" && len(c.Children) == 0
	})
}

// Opening is a field that a person can change where others are locked.
type Opening struct {
	ID, Label, Pointer string
	// Forced says that no pointer names it, but no valid answer could keep it as it was.
	Forced bool
}

// openings lists them for a tree whose nodes have their pointers.
func openings(root *Node) (list []Opening) {
	isOpening := func(n *Node) bool { return (n.lockState == editable || n.lockState == lockReleased) && n.takesInput() }
	labels := root.fullLabels(isOpening)
	for n := range root.all() {
		if isOpening(n) {
			list = append(list, Opening{ID: n.ID, Label: labels[n.ID], Pointer: n.pointer, Forced: n.lockState == lockReleased})
		}
	}
	return list
}

// firstToken splits a pointer that is not empty.
func firstToken(pointer string) (token, rest string) {
	escaped, _, _ := strings.Cut(pointer[1:], "/")
	return unescapeToken(escaped), pointer[1+len(escaped):]
}
