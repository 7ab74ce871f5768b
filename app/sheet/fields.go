package sheet

import (
	"slices"
	"strings"

	"sayso/render/form"
	"sayso/render/jsontree"
)

// field is a place in the form that a column can prefill.
type field struct {
	*form.Question
	keys     []string // from the top of the answer
	pointer  string
	position int    // in the form
	title    string // as an export heads its column: "Address: City"
}

// fields are a form's, by the headings that name them.
type fields struct {
	count               int
	top                 []*field
	byKey, exact, loose map[string][]*field
}

func fieldsOf(root *form.Question) fields {
	known := fields{byKey: map[string][]*field{}, exact: map[string][]*field{}, loose: map[string][]*field{}}
	known.addMembers(&field{Question: root})
	return known
}

func (known *fields) addMembers(parent *field) {
	for _, q := range parent.Members {
		f := &field{Question: q, keys: append(slices.Clip(parent.keys), q.Key), pointer: jsontree.Pointer(parent.pointer, q.Key), title: q.Label}
		f.position = known.count
		known.count++
		if parent.keys == nil {
			known.top = append(known.top, f)
		} else {
			f.title = parent.title + ": " + q.Label
		}
		path := strings.Join(f.keys, ".")
		f.enter(known.byKey, f.pointer, path)
		f.enter(known.exact, f.title)
		f.enter(known.loose, fold(path), fold(f.title))
		known.addMembers(f)
	}
}

func (f *field) enter(index map[string][]*field, headings ...string) {
	for _, heading := range slices.Compact(headings) {
		if heading != "" {
			index[heading] = append(index[heading], f)
		}
	}
}

// named returns the fields that a heading fits best.
func (known *fields) named(heading string) []*field {
	if found := known.byKey[heading]; found != nil {
		return found
	}
	if found := known.exact[heading]; found != nil {
		return found
	}
	return known.loose[fold(heading)]
}

// asking returns the only field whose label is a heading for one of these parts, or nil.
func (known *fields) asking(wanted ...part) *field {
	found := slices.DeleteFunc(slices.Clone(known.top), func(f *field) bool { return f.Members != nil || !slices.Contains(wanted, partOf(f.Label)) })
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

func (f *field) overlaps(other *field) bool {
	return jsontree.Within(f.pointer, other.pointer) || jsontree.Within(other.pointer, f.pointer)
}

// set puts the field's value into a prefill.
func (f *field) set(prefill, value *jsontree.Value) {
	last := len(f.keys) - 1
	for _, key := range f.keys[:last] {
		if prefill.Get(key) == nil {
			prefill.Set(key, jsontree.NewObject())
		}
		prefill = prefill.Get(key)
	}
	prefill.Set(f.keys[last], value)
}
