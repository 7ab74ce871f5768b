package report

import (
	"cmp"

	"sayso/render/form"
	"sayso/render/jsontree"
)

// anyRow stands in a pointer for each row of a list.
const anyRow = "*"

// place is where a question is in an answer, for programs and for people.
type place struct{ pointer, label string }

func (p place) below(q *form.Question) place {
	label := q.Label
	if p.label != "" {
		label = p.label + ": " + label
	}
	return place{jsontree.Pointer(p.pointer, q.Key), label}
}

// name is the label of the question at this place. That for the whole answer may have none.
func (p place) name(q *form.Question) string {
	if p.pointer == "" && q.Members != nil {
		return "Other answers"
	}
	return cmp.Or(p.label, q.Label, "Answer")
}
