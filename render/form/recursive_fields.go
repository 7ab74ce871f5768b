package form

import "sayso/render/jsontree"

// openSuffix ends the name of the input that says that such a field is open.
const openSuffix = "--open"

// collapses reports whether a field that contains itself may stay shut here.
func (p position) collapses(fl *field) bool {
	nests := fl.kind == Group || fl.asks() || len(fl.prefix) > 0
	return fl.recursive && nests && !p.row && p.depth > 0 && (!p.required || fl.blank != nil)
}

// collapsible binds a field that contains itself. It opens one level when the person asks.
func (b *binder) collapsible(p position, fl *field) *Node {
	state := p.id + openSuffix
	open := p.start != nil && !isNull(p.start)
	if p.lock != nil { // or what may change in it could not be reached
		open = open || len(p.lock.editable) > 0
	} else if !p.fresh {
		open = b.post.Get(state) != ""
	}
	if b.target == p.id && (b.verb == "open" || b.verb == "close") && !p.keepsShape() {
		open, p.fresh = b.verb == "open", true
		b.focus = p.id
	}
	label := labelOf(p, fl)
	if !open {
		n := &Node{Kind: Group, ID: p.id, field: fl}
		if p.depth < jsontree.MaxDepth-2 && !p.keepsShape() {
			n.Add = &Button{Action: "open:" + p.id, Label: b.Locale.T("form.add"), Target: label}
		}
		return n
	}
	p.row = p.lock == nil
	n := b.forked(p, fl)
	if !p.keepsShape() {
		n.Hidden = append(n.Hidden, Hidden{state, "1"})
		n.Row = []Button{{Action: "close:" + p.id, Label: b.Locale.T("form.remove"), Target: label}}
	}
	return n
}
