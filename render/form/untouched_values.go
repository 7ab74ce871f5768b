package form

import (
	"sayso/render/jsontree"
	"sayso/render/schema"
	"sayso/render/typed"
)

// decideValue decides what a node stands for in the answer. Its controls have been
// read by now, so the question is what it means that the person left them alone.
func (b *binder) decideValue(n *Node, p position, fl *field) {
	n.held = n.value
	switch {
	case b.exact || p.readOnly:
		n.value, n.touched = p.start, p.prefilled
	case n.touched:
	case n.value == nil:
		n.leaveEmpty(p, fl)
	case n.Kind == Group && !n.choice, n.Kind == List && len(n.field.prefix) > 0:
		b.decideGroupValue(n, p, fl)
	case n.collects() && size(n.value) == 0:
		n.leaveEmpty(p, fl)
	}
}

// decideGroupValue handles an object or a tuple that holds nothing but defaults, if that.
func (b *binder) decideGroupValue(n *Node, p position, fl *field) {
	hasValues := size(n.value) > 0
	givenEmpty := p.prefilled && p.start.Kind == n.value.Kind && size(p.start) == 0
	ownDefault := !p.prefilled && p.start.Is(n.value.Kind)
	switch {
	case p.required && fl.blank == nil,
		hasValues && !p.newRow && (ownDefault || p.row && !isNull(p.start)),
		p.row && !n.takesInput():
		n.touched = givenEmpty
	case hasValues && schema.Accepts(n.field.schemas, n.value):
		n.touched = givenEmpty || b.offerToKeep(n, p)
		if !n.touched {
			n.leaveEmpty(p, fl)
		}
	default:
		n.leaveEmpty(p, fl)
	}
}

// leaveEmpty gives a node the value that stands for no answer, which is most often none.
func (n *Node) leaveEmpty(p position, fl *field) {
	switch {
	case keepsBlankPrefill(p, fl):
		n.value, n.touched = p.start, true
	case p.required && fl.blank != nil:
		n.value = fl.blank
	case p.required && n.collects():
		n.value = &jsontree.Value{Kind: jsontree.Array}
	default:
		n.value = nil
	}
}

// keepsBlankPrefill reports whether a prefill that shows as nothing is an
// answer. An empty text is none where one is required.
func keepsBlankPrefill(p position, fl *field) bool {
	if !p.prefilled || !isBlank(p.start) {
		return false
	}
	demandsText := p.required && !p.row && p.start.Is(jsontree.String) && !p.start.Equal(fl.blank)
	return !demandsText && schema.Accepts(fl.schemas, p.start)
}

func isBlank(v *jsontree.Value) bool {
	return typed.Tidy(v.Text) == "" && size(v) == 0
}

func size(v *jsontree.Value) int { return len(v.List()) + len(v.Members()) }

// offerToKeep adds a box to tick to an optional group or a new row whose defaults are
// a whole answer, and reports whether it is ticked. Left alone it is absent, so
// there would be no other way to send them.
func (b *binder) offerToKeep(n *Node, p position) bool {
	name := p.id + "--keep"
	ticked := !p.fresh && b.post.Get(name) != ""
	n.Children = append(n.Children, &Node{
		Kind: One, Widget: Checkbox, ID: name, Name: name, Label: b.Locale.T("form.keep"),
		Options: []Option{{Value: "1", Chosen: ticked}},
	})
	return ticked
}
