package sheet

import (
	"strings"
	"sync"
	"time"

	"sayso/render/locale"
)

// places reads languages and time zones, by their codes or their names.
type places struct {
	locales *locale.Set
	// These have codes by folded names, and are built when a cell first needs them.
	languages, zones func() map[string]string
}

func newPlaces(locales *locale.Set) places {
	return places{
		locales: locales,
		languages: sync.OnceValue(func() map[string]string {
			var all []locale.Place
			for tag := range strings.FieldsSeq("de en es fr it ja pt zh") {
				all = append(all, locales.Pick(tag).Languages()...)
			}
			return codesByName(all)
		}),
		zones: sync.OnceValue(func() map[string]string { return codesByName(locale.Zones()) }),
	}
}

func codesByName(all []locale.Place) map[string]string {
	codes := map[string]string{}
	for _, p := range all {
		codes[fold(p.Code)], codes[fold(p.Name)] = p.Code, p.Code
	}
	return codes
}

func (p places) language(text string) (tag string, ok bool) {
	tag, ok = locale.Canonical(text)
	if !ok {
		tag, ok = p.languages()[fold(text)]
	}
	return tag, ok
}

func (p places) zone(text string) (*time.Location, bool) {
	zone, ok := p.locales.Zone(text)
	if ok {
		return zone, true
	}
	return p.locales.Zone(p.zones()[fold(text)])
}
