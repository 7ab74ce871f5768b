package form

import (
	"slices"
	"strings"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// Question is a place that answers to a form can fill, in any of its branches.
// A Node is what one page shows; this is what all answers have in common.
type Question struct {
	Key, Label string
	// OtherLabels are those that later branches give it.
	OtherLabels []string
	// Whole says that an answer may hold something here that no member accounts for.
	Whole bool
	// Numeric says that it may hold a number, Upload a file, and Email an address that is typed in.
	Numeric, Upload, Email bool
	// Choices are the values that are offered. Worldwide ones are a list such as that of all countries.
	Choices   []Choice
	Worldwide bool
	// Zoned says that the labels of its Choices have times, in the zone that it was asked for in.
	Zoned bool

	Members []*Question // of an object, in the form's order
	Places  []*Question // the first items of an array, where each has a field of its own
	Item    *Question   // its other items
	Ranked  bool        // the items' order is the person's preference

	byKey    map[string]*Question
	offered  map[string]int // each choice's place, by its token
	inputs   []*field       // that take it as typed text, in any branch
	fields   []*field       // all that describe it
	branches []Choice       // those that are more than one value, and so have no Value
}

// Choice is a value that a question offers.
type Choice struct {
	Value *jsontree.Value
	Label string

	title, hint string   // as the schema gives them
	rewordings  []Choice // the same value, as later branches word it
}

// mostWordings bounds how many ways of naming one thing are kept.
const mostWordings = 20

// wordings returns the choice in each way that a branch words it. A bare value counts only if no branch gives it a title.
func (c Choice) wordings() []Choice {
	all := append([]Choice{c}, c.rewordings...)
	if c.title+c.hint == "" && slices.ContainsFunc(c.rewordings, func(other Choice) bool { return other.title != "" }) {
		return all[1:]
	}
	return all
}

// Name returns all the labels that people may have seen for it, since a count of the value is one of them all.
func (c Choice) Name() string {
	var labels []string
	for _, wording := range c.wordings() {
		if !slices.Contains(labels, wording.Label) {
			labels = append(labels, wording.Label)
		}
	}
	return strings.Join(labels, " / ")
}

// withWording adds a choice to a list, unless one there reads the same.
func withWording(list []Choice, c Choice) []Choice {
	if slices.ContainsFunc(list, func(known Choice) bool { return known.Label == c.Label && known.hint == c.hint }) {
		return list
	}
	return append(list, c)
}

// Currency returns that of an amount, or "" if the question has none or its branches differ.
func (q *Question) Currency() string {
	if len(q.inputs) == 0 || slices.ContainsFunc(q.inputs, func(fl *field) bool { return fl.currency != q.inputs[0].currency }) {
		return ""
	}
	return q.inputs[0].currency
}

// MixesCurrencies reports whether its branches take amounts that cannot be compared.
func (q *Question) MixesCurrencies() bool {
	currencies := map[string]bool{}
	for _, fl := range q.inputs {
		if fl.currency != "" {
			currencies[fl.currency] = true
		}
	}
	return len(currencies) > 1
}

// Member returns the member with a key, or nil.
func (q *Question) Member(key string) *Question { return q.byKey[key] }

// member returns the member with a key, which is put at a position if it is new.
func (q *Question) member(key string, position int) (m *Question, isNew bool) {
	if known := q.byKey[key]; known != nil {
		return known, false
	}
	if q.byKey == nil {
		q.byKey = map[string]*Question{}
	}
	m = &Question{Key: key, Label: labelFor(key)}
	q.byKey[key], q.Members = m, slices.Insert(q.Members, position, m)
	return m, true
}

// after returns the position that follows the last of some members, or the end if it has none of them.
func (q *Question) after(keys []string) int {
	for i, m := range slices.Backward(q.Members) {
		if slices.Contains(keys, m.Key) {
			return i + 1
		}
	}
	return len(q.Members)
}

func (q *Question) item() *Question {
	if q.Item == nil {
		q.Item = &Question{}
	}
	return q.Item
}

// offer adds a choice or, if another branch has, this one's words for it.
func (q *Question) offer(o schema.Option, label string) {
	if q.offered == nil {
		q.offered = map[string]int{}
	}
	q.Numeric = q.Numeric || o.Value.Is(jsontree.Number)
	choice := Choice{Value: o.Value, Label: label, title: o.Title, hint: o.Description}
	place, known := q.offered[o.Token]
	if !known {
		q.offered[o.Token], q.Choices = len(q.Choices), append(q.Choices, choice)
		return
	}
	first := &q.Choices[place]
	hasOwnWords := o.Title+o.Description != "" && (o.Title != first.title || o.Description != first.hint)
	if hasOwnWords && len(first.rewordings) < mostWordings {
		first.rewordings = withWording(first.rewordings, choice)
	}
}
