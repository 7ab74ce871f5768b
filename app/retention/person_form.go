package retention

import (
	"slices"

	"sayso/app/lifecycle"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// addressesAsked is what a request's form tells of the addresses in its answers.
type addressesAsked struct {
	// offered are those that it holds as choices or starting values.
	offered []string
	// several says that it has a place for another address than one that was typed, which may have been left empty.
	several bool
}

func (s *Service) addressesAskedBy(content store.Content) (addressesAsked, error) {
	f, err := s.core.Forms.Stored(lifecycle.Schema(content, false))
	if err != nil {
		return addressesAsked{}, err
	}
	texts := slices.Concat(jsontree.Stored(content.Schema).Strings(), jsontree.Stored(content.Prefill).Strings())
	questions := f.Questions(form.Env{Locale: s.core.Locales.Pick()})
	return addressesAsked{offered: wholeAddresses(texts), several: addressPlaces(questions) > 1}, nil
}

// addressPlaces counts where a question takes an address. A choice of them counts twice, as the typed one is then elsewhere, and so does a list.
func addressPlaces(q *form.Question) (places int) {
	if q == nil {
		return 0
	}
	if slices.ContainsFunc(q.Choices, func(c form.Choice) bool { return anyAddress().MatchString(c.Value.Str()) }) {
		return 2
	}
	if q.Email {
		places = 1
	}
	for _, below := range slices.Concat(q.Members, q.Places) {
		places += addressPlaces(below)
	}
	return places + 2*addressPlaces(q.Item)
}
