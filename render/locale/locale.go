// Package locale holds every word that a person reads, and how their language
// writes dates and numbers.
package locale

import (
	"encoding/json"
	"io/fs"
	"strings"
	"sync"
	"time"

	"sayso/assets"
	"sayso/render/typed"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/text/language"
)

// Set is the languages that Sayso speaks. Each is loaded on first use.
type Set struct {
	catalogues []func() *catalogue
	matcher    language.Matcher
	picked     *lru.Cache[string, *Locale]
	zones      *lru.Cache[string, *time.Location]
}

// Locale is one person's language and number format.
type Locale struct {
	*catalogue
	Marks    typed.Marks // of numbers
	american bool        // month first, and a 12-hour clock
}

type catalogue struct {
	// Lang is the language's BCP 47 code.
	Lang     string
	tag      language.Tag
	messages map[string]wording // nil in a mute one
	places   func() places
	english  func() *catalogue // for a message that this one lacks; nil in English itself
}

// NewSet returns the languages of the embedded catalogues.
func NewSet() *Set {
	english := lazy("en", nil)
	s := &Set{catalogues: []func() *catalogue{english}}
	tags := []language.Tag{language.English}
	folders, _ := assets.Messages.ReadDir("messages") // it is embedded
	for _, folder := range folders {
		if lang := folder.Name(); lang != "en" {
			tags = append(tags, language.Make(lang))
			s.catalogues = append(s.catalogues, lazy(lang, english))
		}
	}
	s.matcher = language.NewMatcher(tags)
	s.picked, _ = lru.New[string, *Locale](256) // fails only on a size below 1
	s.zones, _ = lru.New[string, *time.Location](64)
	return s
}

func lazy(lang string, english func() *catalogue) func() *catalogue {
	return sync.OnceValue(func() *catalogue {
		c := &catalogue{Lang: lang, tag: language.Make(lang), messages: map[string]wording{}, english: english}
		paths, _ := fs.Glob(assets.Messages, "messages/"+lang+"/*.json") // fails only on a bad pattern
		for _, path := range paths {
			text, _ := assets.Messages.ReadFile(path) // it was just listed
			if err := json.Unmarshal(text, &c.messages); err != nil {
				panic(err) // embedded, and loaded by a test
			}
		}
		c.places = sync.OnceValue(func() places { return loadPlaces(lang) })
		return c
	})
}

// Pick returns the locale for a list of wishes, the strongest first. Each is a
// BCP 47 tag or an Accept-Language header, and may be empty. The words are in
// the first language that Sayso speaks; numbers follow the very first wish.
func (s *Set) Pick(wishes ...string) *Locale {
	const longestKept = 200
	key := strings.Join(wishes, "\n")
	if l, ok := s.picked.Get(key); ok {
		return l
	}
	var tags []language.Tag
	for _, wish := range wishes {
		parsed, _, _ := language.ParseAcceptLanguage(wish[:min(len(wish), longestKept)]) // a bad wish is no wish
		tags = append(tags, parsed...)
	}
	l := s.match(tags)
	if len(key) <= longestKept {
		s.picked.Add(key, l)
	}
	return l
}

func (s *Set) match(tags []language.Tag) *Locale {
	l := &Locale{catalogue: s.catalogues[0]()}
	for _, tag := range tags {
		if _, i, confidence := s.matcher.Match(tag); confidence >= language.High || sameBase(tag, s.catalogues[i]().Lang) {
			region, sure := tag.Region()
			l.catalogue = s.catalogues[i]()
			l.american = l.Lang == "en" && sure == language.Exact && region.String() == "US"
			break
		}
	}
	if len(tags) > 0 && !sameBase(tags[0], "mul") { // "*" parses as mul
		l.Marks = typed.MarksOf(tags[0])
	}
	return l
}

func sameBase(tag language.Tag, lang string) bool {
	base, _ := tag.Base()
	return base.String() == lang
}

// Mute returns a locale without words, for work whose text nobody reads.
func Mute() *Locale {
	return &Locale{catalogue: &catalogue{places: func() places { return places{} }}}
}

// Canonical returns the usual spelling of a language tag, such as de-CH for de_ch.
func Canonical(tag string) (string, bool) {
	parsed, err := language.Parse(strings.TrimSpace(tag))
	return parsed.String(), err == nil
}

// T returns the message id. Its arguments are pairs of a name and a value; the
// one named Count also picks the plural form. The result is plain text.
func (c *catalogue) T(id string, pairs ...any) string {
	switch m, ok := c.messages[id]; {
	case ok:
		return fill(m.form(c.tag, pairs), pairs)
	case c.english != nil:
		return c.english().T(id, pairs...)
	case c.messages == nil:
		return ""
	}
	return id
}

// Place is a country or a language.
type Place struct{ Code, Name string }

type places struct{ Countries, Languages []Place }

// Countries returns the ISO 3166 countries in alphabetical order.
func (c *catalogue) Countries() []Place { return c.places().Countries }

// Languages returns the languages that a person can pick, in alphabetical order.
func (c *catalogue) Languages() []Place { return c.places().Languages }

func loadPlaces(lang string) (p places) {
	data, err := assets.Places.ReadFile("places/" + lang + ".json")
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	if err != nil {
		panic(err) // embedded, and loaded by a test
	}
	return p
}
