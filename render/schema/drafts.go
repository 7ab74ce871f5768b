package schema

import (
	"regexp"

	"sayso/render/jsontree"
)

// draft is a version of JSON Schema. Later ones are greater.
type draft uint8

const (
	draft4 draft = iota // and draft-03
	draft6
	draft7
	draft2019
	draft2020
	anyDialect // all of them, OpenAPI and Gemini
)

var (
	draftURL   = regexp.MustCompile(`^https?://json-schema\.org/(draft-0[3467]/|draft/2019-09/|draft/2020-12/|)(hyper-)?schema#?/?$`)
	openAPIURL = regexp.MustCompile(`^https://spec\.openapis\.org/oas/3\.\d+/dialect/`)
	draftNames = map[string]draft{
		"draft-03/": draft4, "draft-04/": draft4, "draft-06/": draft6, "draft-07/": draft7,
		"draft/2019-09/": draft2019, "draft/2020-12/": draft2020, "": draft2020,
	}
)

// declaredDraft returns the draft that root names, or anyDialect if it names none. That
// switches no keyword off: it only settles the few things that drafts read in different ways.
func declaredDraft(root *jsontree.Value) (draft, *Error) {
	declared := root.Get("$schema")
	if declared == nil || declared.Is(jsontree.Null) {
		return anyDialect, nil
	}
	if openAPIURL.MatchString(declared.Str()) {
		return draft2020, nil
	}
	name := draftURL.FindStringSubmatch(declared.Str())
	if name == nil {
		return 0, Refuse("/$schema", "Name a draft from 03 to 2020-12, such as https://json-schema.org/draft/2020-12/schema, or leave $schema out.")
	}
	return draftNames[name[1]], nil
}

// Reading says how much of a schema to heed. The zero value heeds all of it, and refuses what it cannot.
type Reading struct {
	skipFaults bool
	draftsBack draft // how many drafts' keywords to leave out, from the newest
}

func (r Reading) heeds(d draft) bool { return d <= anyDialect-r.draftsBack }

// StoredReadings are for a stored schema that is refused today, the strictest first. The release that
// accepted it passed over the keywords outside one draft, and a request must outlast an upgrade.
func StoredReadings() []Reading {
	var readings []Reading
	for back := range anyDialect + 1 {
		readings = append(readings, Reading{skipFaults: true, draftsBack: back})
	}
	return readings
}
