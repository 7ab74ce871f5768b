package locale

import (
	"slices"
	"strings"
	"testing"
)

func TestPick(t *testing.T) {
	set := NewSet()
	for _, test := range []struct {
		name         string
		wishes       []string
		lang, number string
	}{
		{"no wish", nil, "en", "1.5"},
		{"the recipient's first", []string{"ja", "de", "fr"}, "ja", "1.5"},
		{"then the request's", []string{"", "de", "fr"}, "de", "1,5"},
		{"then the browser's", []string{"", "", "fr-CA,fr;q=0.9,en;q=0.8"}, "fr", "1,5"},
		{"by weight", []string{"en;q=0.1,it;q=0.9"}, "it", "1,5"},
		{"numbers follow a language without words", []string{"pl", "", "es-MX"}, "es", "1,5"},
		{"none that is spoken", []string{"ko,th"}, "en", "1.5"},
		{"a region's own decimal mark", []string{"de-CH"}, "de", "1.5"},
		{"Portugal", []string{"pt-PT"}, "pt", "1,5"},
		{"Taiwan", []string{"zh-TW"}, "zh", "1.5"},
		{"any", []string{"*"}, "en", "1.5"},
		{"nonsense is passed over", []string{"!!", strings.Repeat("x", 5000), "de"}, "de", "1,5"},
	} {
		if l := set.Pick(test.wishes...); l.Lang != test.lang || l.Number("1.5") != test.number {
			t.Errorf("%s: got %s and %s, want %s and %s", test.name, l.Lang, l.Number("1.5"), test.lang, test.number)
		}
	}
}

func TestT(t *testing.T) {
	set := NewSet()
	for _, test := range []struct{ got, want string }{
		{set.Pick("en").T("page.problems", "Count", 1), "There is a problem"},
		{set.Pick("de").T("page.problems", "Count", 3), "Es gibt 3 Probleme"},
		{set.Pick("ja").T("page.problems", "Count", 1), "1件の問題があります"},
		{set.Pick("en").T("page.errorTitle", "Title", "<b> & {{.Title}}"), "Error: <b> & {{.Title}}"},
		{set.Pick("de").T("date.american", "Month", "May", "Day", 4, "Year", 2027), "May 4, 2027"}, // German lacks it
		{set.Pick("de").T("no.such"), "no.such"},
		{Mute().T("page.send"), ""},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestEveryLanguageNamesPlaces(t *testing.T) {
	for _, load := range NewSet().catalogues {
		c := load()
		if len(c.Countries()) < 240 || len(c.Languages()) < 150 {
			t.Errorf("%s has %d countries and %d languages: run go generate ./assets", c.Lang, len(c.Countries()), len(c.Languages()))
		}
	}
	countries := NewSet().Pick("de").Countries()
	if egypt := slices.Index(countries, Place{"EG", "Ägypten"}); egypt < 0 || egypt > slices.Index(countries, Place{"AL", "Albanien"}) {
		t.Errorf("Ägypten is at %d, want it before Albanien", egypt)
	}
}
