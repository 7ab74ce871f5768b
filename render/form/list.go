package form

import (
	"cmp"
	"strconv"

	"sayso/render/jsontree"
)

// list binds an array: the fixed places of a tuple, and then rows.
func (b *binder) list(n *Node, p position) {
	fl := n.field
	n.Kind, n.value = List, &jsontree.Value{Kind: jsontree.Array}
	for i, s := range fl.prefix {
		at := p.below(s, "--"+strconv.Itoa(i), p.start.At(i)).require(i < fl.minItems || p.lock != nil && p.start.At(i) != nil, p)
		at.label, at.lock = b.Locale.T("form.item", "Number", i+1), p.lock.below(strconv.Itoa(i))
		if n.Widget == DateRange {
			at.label = b.Locale.T([]string{"range.from", "range.to"}[i])
		}
		item := b.bind(at)
		item.role = asItem
		n.Children, n.touched = append(n.Children, item), n.touched || item.touched
	}
	if fl.item != nil {
		b.itemRows(n, p)
	}

	n.gather()
	if n.Widget == DateRange && !b.exact {
		b.checkOrder(n.Children[0], n.Children[1])
	}
}

func (b *binder) checkOrder(from, to *Node) {
	if from.problem == "" && to.problem == "" && to.value.Str() != "" && to.value.Str() < from.value.Str() {
		to.problem = b.Locale.T("error.range.order")
	}
}

// gather makes a list's value of its children's. A blank row is no item, but a tuple can have no gaps.
func (n *Node) gather() {
	last := -1
	for i, c := range n.Children {
		if c.value != nil || c.touched {
			last = i
		}
	}
	for i, c := range n.Children[:last+1] {
		if i < len(n.field.prefix) && c.value == nil {
			c.needed, c.value = true, cmp.Or(c.field.blank, c.held)
		}
		if c.isItem() { // null keeps the place of one that is unfinished, so that later faults find their rows
			n.value.Items = append(n.value.Items, cmp.Or(c.value, &jsontree.Value{}))
		}
	}
}

// isItem reports whether a list's child has a place in the array.
func (n *Node) isItem() bool { return n.value != nil || n.needed || n.touched }

func (b *binder) itemRows(n *Node, p position) {
	fl, skip := n.field, len(n.field.prefix)
	item := b.form.field(*fl.item)
	given := max(0, len(p.start.List())-skip)
	rows := b.rows(n, p, given, b.starters(p, fl, item))
	for i, r := range rows {
		at := p.below(*fl.item, r.suffix, p.start.At(skip+r.id))
		at.row, at.fresh, at.label = true, r.fresh, b.itemLabel(item, skip+i+1)
		at.newRow, at.lock = r.id >= given, p.lock.below(strconv.Itoa(skip+r.id))
		at.required = p.lock != nil // left empty it would be no item, and the locked ones would move
		c := b.bind(at)
		c.role = asItem
		if c.Kind == File && fl.maxItems != 1 && p.lock == nil {
			c.OwnAttributes().Multiple = true
		}
		if !p.keepsShape() {
			c.Row = append(c.Row, b.rowButtons(c, p.id, rows, i)...)
		}
		// Where a row takes no input, adding it is the answer.
		added := !r.starter && r.id >= given
		n.Children, n.touched = append(n.Children, c), n.touched || c.touched || added && c.value != nil
	}
	most := fl.maxItems
	if most >= 0 {
		most = max(0, most-skip)
	}
	b.offerRow(n, p, rows, given, most)
	n.Note = b.countNote(fl, "items")
}

// starters returns how many blank rows a list opens with, which saves pressing Add.
func (b *binder) starters(p position, fl, item *field) int {
	typed := item.kind == Input || item.kind == File
	switch {
	case b.exact || p.keepsShape() || item.recursive || len(p.start.List()) > 0:
		return 0
	case (p.required || p.row) && fl.blank == nil && fl.minItems > len(fl.prefix):
		return fl.minItems - len(fl.prefix)
	case typed && len(fl.prefix) == 0 && fl.maxItems != 0:
		return 1
	}
	return 0
}

func (b *binder) itemLabel(item *field, number int) string {
	if item.title != "" {
		return item.title + " " + strconv.Itoa(number)
	}
	return b.Locale.T("form.item", "Number", number)
}

func (b *binder) rowButtons(n *Node, list string, rows []row, i int) []Button {
	var buttons []Button
	if i > 0 {
		buttons = append(buttons, Button{Action: "up:" + n.ID, Label: b.Locale.T("form.up"), Target: n.Label})
	}
	if i < len(rows)-1 {
		buttons = append(buttons, Button{Action: "down:" + n.ID, Label: b.Locale.T("form.down"), Target: n.Label})
	}
	if len(rows) > 1 || !rows[i].starter {
		buttons = append(buttons, b.removeButton(n, list, rows, i))
	}
	return buttons
}
