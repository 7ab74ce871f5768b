package render

import (
	"maps"
	"net/url"
	"slices"

	"sayso/render/form"
)

// AwayPage is for a visit that could not be served, since the database is away. It needs nothing from there.
type AwayPage struct {
	Frame
	// Uncertain says that the post may have been recorded.
	Uncertain bool
	// Post is what a button sends to the same address again. It is nil for a visit that only reads.
	Post url.Values
	// Typed is what a person can read of it.
	Typed []form.Aside
	// LostFiles says that it came with files, which a page cannot hold.
	LostFiles bool
}

func (p AwayPage) headline() string {
	if p.Uncertain {
		return p.T("end.uncertain")
	}
	return p.T("end.away")
}

// text never says that nothing was saved: this visit may follow one that was.
func (p AwayPage) text() string {
	switch {
	case p.Post == nil:
		return p.T("end.away.text")
	case p.Uncertain:
		return p.T("end.uncertain.text")
	}
	return p.T("end.away.kept")
}

// HiddenInputs returns those that post the same again.
func HiddenInputs(post url.Values) (inputs []form.Hidden) {
	for _, name := range slices.Sorted(maps.Keys(post)) {
		for _, value := range post[name] {
			inputs = append(inputs, form.Hidden{Name: name, Value: value})
		}
	}
	return inputs
}
