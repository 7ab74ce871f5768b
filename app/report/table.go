package report

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
)

// Table lays a request's responses out in columns. No value of an answer is left without one.
type Table struct {
	// Columns are those about the response, one for each field in the form's order, and then its comment and the like.
	Columns []Column
}

// Column is one column of a Table.
type Column struct {
	Label string
	// Question is nil unless it holds a part of the answer, which is at Pointer.
	Question *form.Question
	Pointer  string

	cell func(r *wire.Response, data *jsontree.Value) Cell
}

// Cell is a value as text. Number says that it is one JSON number.
type Cell struct {
	Text   string
	Number bool
}

// Layout is what decides a request's columns.
type Layout struct {
	Questions       *form.Question
	Named, Approval bool
	Chain           Chain
	// Turns says that the approval has stages or stand-ins.
	Turns bool
}

// Chain has the ids of the requests before and after one. Each record repeats them, so that files can be joined.
type Chain struct {
	Revises   string `json:"revises,omitzero"`
	RevisedBy string `json:"revisedBy,omitzero"`
}

// NewTable returns the table for a request.
func NewTable(l Layout) *Table {
	t := &Table{}
	t.about("Response ID", func(r *wire.Response) string { return r.ResponseID })
	t.about("Submitted at", func(r *wire.Response) string { return r.SubmittedAt.Format(time.RFC3339Nano) })
	if l.Named {
		t.about("Recipient ID", func(r *wire.Response) string { return r.RecipientID })
		t.about("Recipient name", func(r *wire.Response) string { return r.Name })
		t.about("Recipient email", func(r *wire.Response) string { return r.Email })
		t.about("Decision", func(r *wire.Response) string { return string(r.Decision) })
	}
	if l.Approval {
		t.about("Verified by", func(r *wire.Response) string { return string(r.Verified) })
	}
	t.fields(l.Questions, place{})
	t.about("Comment", func(r *wire.Response) string { return r.Comment })
	if l.Approval || l.Named && l.Chain.Revises != "" {
		t.about("Changes", func(r *wire.Response) string { return string(r.Changes) })
	}
	if takesFiles(l.Questions) {
		t.about("Files", fileNames)
	}
	if l.Approval {
		t.about("Changes requested", func(r *wire.Response) string { return trueOrBlank(r.ChangesRequested) })
		t.about("On behalf of", func(r *wire.Response) string { return r.OnBehalfOf })
	}
	if l.Turns {
		t.about("Stage", func(r *wire.Response) string { return strconv.Itoa(r.Stage) })
		t.about("Stand-in", func(r *wire.Response) string { return trueOrBlank(r.StandIn) })
	}
	if l.Chain.Revises != "" {
		t.about("Revises", func(*wire.Response) string { return l.Chain.Revises })
	}
	if l.Chain.RevisedBy != "" {
		t.about("Revised by", func(*wire.Response) string { return l.Chain.RevisedBy })
	}
	t.tellApart()
	return t
}

// Row returns a response's cells.
func (t *Table) Row(r *wire.Response) []Cell {
	var data *jsontree.Value
	if r.Decision != wire.DecisionDeclined {
		data = jsontree.Stored(string(r.Data))
	}
	cells := make([]Cell, len(t.Columns))
	for i := range t.Columns {
		cells[i] = t.Columns[i].cell(r, data)
	}
	return cells
}

func (t *Table) about(label string, text func(*wire.Response) string) {
	t.Columns = append(t.Columns, Column{Label: label, cell: func(r *wire.Response, _ *jsontree.Value) Cell { return Cell{Text: text(r)} }})
}

// fields adds the columns of the question that a path of keys leads to.
func (t *Table) fields(q *form.Question, at place, path ...string) {
	for _, m := range q.Members {
		t.fields(m, at.below(m), append(slices.Clip(path), m.Key)...)
	}
	if !q.Whole {
		return
	}
	t.Columns = append(t.Columns, Column{Label: at.name(q), Question: q, Pointer: at.pointer, cell: func(_ *wire.Response, v *jsontree.Value) Cell {
		for _, key := range path {
			v = v.Get(key)
		}
		return cellOf(withoutMembers(q, v))
	}})
}

// tellApart adds its pointer to a field's label where that stands twice.
func (t *Table) tellApart() {
	uses := map[string]int{}
	for _, c := range t.Columns {
		uses[c.Label]++
	}
	for i, c := range t.Columns {
		if c.Question != nil && uses[c.Label] > 1 {
			t.Columns[i].Label += " (" + c.Pointer + ")"
		}
	}
}

// withoutMembers returns what is left of a value once the question's members have had their columns.
func withoutMembers(q *form.Question, v *jsontree.Value) *jsontree.Value {
	if !v.Is(jsontree.Object) || q.Members == nil {
		return v
	}
	rest := jsontree.NewObject()
	for _, m := range v.Members() {
		if q.Member(m.Key) == nil {
			rest.Set(m.Key, m.Value)
		}
	}
	if rest.Members() == nil {
		return nil
	}
	return rest
}

func trueOrBlank(holds bool) string {
	if holds {
		return "true"
	}
	return ""
}

const itemSeparator = "; "

func cellOf(v *jsontree.Value) Cell {
	switch {
	case v == nil, v.Kind == jsontree.Null:
		return Cell{}
	case v.Kind == jsontree.Object, slices.ContainsFunc(v.Items, blursList):
		return Cell{Text: string(v.JSON())}
	case v.Kind == jsontree.Array:
		texts := make([]string, len(v.Items))
		for i, item := range v.Items {
			texts[i] = item.Text
		}
		return Cell{strings.Join(texts, itemSeparator), len(v.Items) == 1 && v.Items[0].Is(jsontree.Number)}
	}
	return Cell{v.Text, v.Kind == jsontree.Number}
}

// blursList is true for an item that could not be told from its neighbours in a plain list.
func blursList(item *jsontree.Value) bool { return item.Text == "" || strings.Contains(item.Text, ";") }

func takesFiles(q *form.Question) bool {
	return q != nil && (q.Upload || takesFiles(q.Item) || slices.ContainsFunc(q.Members, takesFiles) || slices.ContainsFunc(q.Places, takesFiles))
}

func fileNames(r *wire.Response) string {
	names := make([]string, len(r.Files))
	for i, f := range r.Files {
		names[i] = f.Name + " (" + f.FileID + ")"
	}
	return strings.Join(names, itemSeparator)
}
