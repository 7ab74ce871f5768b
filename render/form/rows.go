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

// rowsSuffix ends the name of the input that lists a node's rows, in their order.
const rowsSuffix = "--rows"

// rowIDs reads that input. It stops at one row too many.
func rowIDs(listed string) []int {
	var ids []int
	for text := range strings.FieldsSeq(listed) {
		id, err := strconv.ParseUint(text, 10, 30)
		if err != nil || len(ids) > maxRows || slices.Contains(ids, int(id)) {
			break
		}
		ids = append(ids, int(id))
	}
	return ids
}

// rows returns a node's rows after the pressed button has had its effect.
func (b *binder) rows(n *Node, p position, given, starters int) []row {
	state := p.id + rowsSuffix
	var ids []int
	if b.post.Has(state) && !p.fresh && p.lock == nil {
		ids = rowIDs(b.post.Get(state))
	} else {
		for id := range min(max(given, starters), maxRows+1) {
			ids = append(ids, id)
		}
	}
	added := -1
	if !p.keepsShape() {
		ids, added = b.act(p.id, ids, given)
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
		id := nextRowID(ids, firstFree)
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

func nextRowID(ids []int, firstFree int) int {
	return slices.Max(append([]int{firstFree - 1}, ids...)) + 1
}

// removeButton lands at the row that takes the place of rows[i], else at the one before it, else at the list.
func (b *binder) removeButton(n *Node, list string, rows []row, i int) Button {
	lands := list
	switch {
	case i+1 < len(rows):
		lands += rows[i+1].suffix
	case i > 0:
		lands += rows[i-1].suffix
	}
	return Button{Action: "remove:" + n.ID, Label: b.Locale.T("form.remove"), Target: n.Label, Lands: lands}
}

func (b *binder) offerRow(n *Node, p position, rows []row, given, most int) {
	if p.keepsShape() || len(rows) >= maxRows || most >= 0 && len(rows) >= most || p.depth >= jsontree.MaxDepth-2 || b.nodes > maxNodes-maxFields {
		return
	}
	label := "form.add"
	if len(n.Children) > 0 && n.Children[len(n.Children)-1].role != asMember {
		label = "form.addAnother"
	}
	ids := make([]int, len(rows))
	for i, r := range rows {
		ids[i] = r.id
	}
	newRow := p.id + "-" + strconv.Itoa(nextRowID(ids, given))
	n.Add = &Button{Action: "add:" + p.id, Label: b.Locale.T(label), Target: labelOf(p, n.field), Lands: newRow}
}
