package locale_test

import (
	"strings"
	"testing"

	"sayso/render/locale"
)

func TestSearchNames(t *testing.T) {
	labels := func(places []locale.Place) (names []string) {
		for _, p := range places {
			names = append(names, p.Name)
		}
		return names
	}
	for lang := range strings.FieldsSeq("en de es fr it pt ja zh") {
		l := locale.NewSet().Pick(lang)
		if countries, languages := locale.SearchNames(labels(l.Countries())), locale.SearchNames(labels(l.Languages())); countries != "countries.json" || languages != "languages.json" {
			t.Errorf("%s: got %q and %q", lang, countries, languages)
		}
	}
	states := strings.Fields("AL AK AZ AR CA CO CT DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WI WY")
	if got := locale.SearchNames(states); got != "" {
		t.Errorf("the US states are searched by %s", got)
	}
}
