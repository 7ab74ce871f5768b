package form

import (
	"slices"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// row is one row of a list or a map. Its id stays when rows are moved or
// removed, and ids below the start value's length are that value's items.
type row struct {
	id      int
	suffix  string
	fresh   bool
	starter bool // drawn unasked, to be filled in
}

// rows returns a node's rows after the pressed button has had its effect.
func (b *binder) rows(n *Node, p place, given, starters int) []row {
	state := p.id + "--rows"
	var ids []int
	if posted, ok := b.post[state]; ok && !p.fresh {
		for text := range strings.FieldsSeq(posted[0]) {
			if id, err := strconv.Atoi(text); err == nil && id >= 0 && id < 1<<30 && len(ids) <= maxRows && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	} else {
		for id := range min(max(given, starters), maxRows+1) {
			ids = append(ids, id)
		}
	}
	added := -1
	if !p.readOnly {
		ids, added = b.act(p.id, ids, max(given, starters))
	}
	if len(ids) > maxRows {
		ids, n.problem, n.touched = ids[:maxRows], b.Locale.T("error.items.max", "Count", maxRows), true
	}

	rows := make([]row, len(ids))
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = strconv.Itoa(id)
		rows[i] = row{id, "-" + texts[i], p.fresh || id == added, id >= given && id < starters}
	}
	n.Hidden = append(n.Hidden, Hidden{state, strings.Join(texts, " ")})
	return rows
}

// act applies the pressed button, if it is one of this list's, and returns the id that it added or -1.
func (b *binder) act(list string, ids []int, firstFree int) ([]int, int) {
	if b.verb == "add" && b.target == list && len(ids) < maxRows {
		id := slices.Max(append([]int{firstFree - 1}, ids...)) + 1
		b.focus = list + "-" + strconv.Itoa(id)
		return append(ids, id), id
	}
	suffix, ours := strings.CutPrefix(b.target, list+"-")
	i := slices.IndexFunc(ids, func(id int) bool { return ours && strconv.Itoa(id) == suffix })
	switch {
	case i < 0:
	case b.verb == "remove":
		ids = slices.Delete(ids, i, i+1)
	case b.verb == "up" && i > 0:
		ids[i-1], ids[i] = ids[i], ids[i-1]
	case b.verb == "down" && i < len(ids)-1:
		ids[i+1], ids[i] = ids[i], ids[i+1]
	}
	return ids, -1
}

func (b *binder) offerRow(n *Node, p place, rows, most int) {
	if p.readOnly || rows >= maxRows || most >= 0 && rows >= most || p.depth >= jsontree.MaxDepth-2 || b.nodes > maxNodes-maxFields {
		return
	}
	label := "form.add"
	if len(n.Children) > 0 {
		label = "form.addAnother"
	}
	n.Add = &Button{"add:" + p.id, b.Locale.T(label), labelOf(p, n.field)}
}

// list binds an array: the fixed places of a tuple, and then rows.
func (b *binder) list(n *Node, p place) {
	fl := n.field
	n.Kind, n.value = List, &jsontree.Value{Kind: jsontree.Array}
	for i, s := range fl.prefix {
		at := p.below(s, "--"+strconv.Itoa(i), p.start.At(i)).require(i < fl.minItems, p)
		at.label = b.Locale.T("form.item", "Number", i+1)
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

	// A blank row is no item, but a tuple can have no gaps.
	last := -1
	for i, c := range n.Children {
		if c.value != nil {
			last = i
		}
	}
	for i, c := range n.Children {
		if i < len(fl.prefix) && i < last && c.value == nil {
			c.needed, c.value = true, c.field.blank
		}
		if c.value != nil {
			n.value.Items = append(n.value.Items, c.value)
		}
	}
	if from, to := n.value.At(0), n.value.At(1); n.Widget == DateRange && to != nil && n.Children[0].problem == "" && to.Text < from.Text {
		n.Children[1].problem = b.Locale.T("error.range.order")
	}
}

func (b *binder) itemRows(n *Node, p place) {
	fl, skip := n.field, len(n.field.prefix)
	item := b.form.field(*fl.item)
	starters := 0
	switch {
	case b.exact || p.readOnly || item.recursive || p.start != nil && len(p.start.List()) > 0:
	case p.required && fl.minItems > skip:
		starters = fl.minItems - skip
	case skip == 0 && fl.maxItems != 0 && (item.kind == Input || item.kind == File) && item.fallback == nil:
		starters = 1
	}
	rows := b.rows(n, p, max(0, len(p.start.List())-skip), starters)
	for i, r := range rows {
		at := p.below(*fl.item, r.suffix, p.start.At(skip+r.id))
		at.row, at.fresh, at.label = true, r.fresh, b.Locale.T("form.item", "Number", skip+i+1)
		if item.title != "" {
			at.label = item.title + " " + strconv.Itoa(skip+i+1)
		}
		c := b.bind(at)
		c.role = asItem
		if i > 0 && !p.readOnly {
			c.Row = append(c.Row, Button{"up:" + c.ID, b.Locale.T("form.up"), c.Label})
		}
		if i < len(rows)-1 && !p.readOnly {
			c.Row = append(c.Row, Button{"down:" + c.ID, b.Locale.T("form.down"), c.Label})
		}
		if !p.readOnly && (len(rows) > 1 || !r.starter) {
			c.Row = append(c.Row, Button{"remove:" + c.ID, b.Locale.T("form.remove"), c.Label})
		}
		asked := !r.starter && (p.prefilled || r.id >= len(p.start.List())-skip)
		n.Children, n.touched = append(n.Children, c), n.touched || c.touched || asked && c.value != nil
	}
	most := fl.maxItems
	if most >= 0 {
		most = max(0, most-skip)
	}
	b.offerRow(n, p, len(rows), most)
	n.Note = b.countNote(fl, "items")
}
