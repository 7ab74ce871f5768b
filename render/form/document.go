package form

import (
	"regexp"
	"slices"
	"strconv"

	"sayso/render/jsontree"
)

// The validator's compiler is quadratic in the number of subschemas, and much
// more steeply so for the keywords that only draft 2020-12 has.
const (
	maxSubschemas     = 12_000
	maxSubschemas2020 = 3000
)

// document is a schema's JSON, adjusted so that the validator can compile it.
type document struct {
	root *jsontree.Value
	// The validator knows only RE2, so it is shown no patterns.
	patterns    map[*jsontree.Value]string
	keyPatterns map[string]string // a stand-in key of patternProperties → the real one
	anchors     []anchor
	subschemas  int
	needs2020   bool
}

// anchor is a $dynamicAnchor.
type anchor struct {
	name, pointer string
	outermost     bool // in the root's own resource
}

func readDocument(source []byte) (*document, *SchemaError) {
	root, err := jsontree.Parse(source)
	if err != nil {
		return nil, refuse(err.Pointer, "%s", err.Detail)
	}
	if !root.Is(jsontree.Object) && !root.Is(jsontree.Bool) {
		return nil, refuse("", `A schema is a JSON object such as {"type":"object","properties":{…}}, and this is %s.`, root.Kind)
	}
	d := &document{root: root, patterns: map[*jsontree.Value]string{}, keyPatterns: map[string]string{}}
	d.walk(root, "", true)
	if d.subschemas > maxSubschemas {
		return nil, refuse("", "The schema has %d subschemas, and the limit is %d. Split it over several requests.", d.subschemas, maxSubschemas)
	}
	return d, nil
}

// walk visits everything that may be a schema. That includes the values of
// unknown keywords, since a $ref can point there.
func (d *document) walk(v *jsontree.Value, pointer string, outermost bool) {
	for i, item := range v.List() {
		d.walk(item, pointer+"/"+strconv.Itoa(i), outermost)
	}
	if v.Is(jsontree.Bool) || v.Is(jsontree.Object) {
		d.subschemas++
	}
	if !v.Is(jsontree.Object) {
		return
	}
	outermost = outermost && (pointer == "" || v.Get("$id") == nil)
	if name := v.Get("$dynamicAnchor").Str(); name != "" {
		d.anchors = append(d.anchors, anchor{name, pointer, outermost})
	}
	d.hidePatterns(v)
	spellOutLocation(v)

	for _, m := range v.Members() {
		switch m.Key {
		case "$dynamicRef", "$dynamicAnchor", "$recursiveRef", "$vocabulary", "prefixItems", "unevaluatedItems":
			d.needs2020 = true
		case "items":
			d.needs2020 = d.needs2020 || m.Value.Is(jsontree.Array)
		}
		switch m.Key {
		case "const", "enum", "default", "examples", "required", "readOnly", "uniqueItems", "x-sayso", "x-runitby":
		case "properties", "patternProperties", "$defs", "definitions", "dependencies", "dependentSchemas":
			for _, named := range m.Value.Members() {
				d.walk(named.Value, jsontree.Pointer(pointer+"/"+m.Key, named.Key), outermost)
			}
		default:
			if m.Value.Kind >= jsontree.Array || m.Value.Is(jsontree.Bool) {
				d.walk(m.Value, jsontree.Pointer(pointer, m.Key), outermost)
			}
		}
	}
}

func (d *document) hidePatterns(v *jsontree.Value) {
	if v.Get("pattern").Is(jsontree.String) {
		pattern := v.Delete("pattern").Text
		d.patterns[v] = pattern
		if v.Get("format").Str() == "time" && forbidsOffset(pattern) {
			v.Delete("format") // zod pairs these, and no value meets both
		}
	}
	keyed := v.Get("patternProperties")
	for _, m := range slices.Clone(keyed.Members()) {
		if _, err := regexp.Compile(m.Key); err != nil {
			standIn := regexp.QuoteMeta(m.Key)
			d.keyPatterns[standIn] = m.Key
			keyed.Set(standIn, keyed.Delete(m.Key))
		}
	}
}

func forbidsOffset(source string) bool {
	p, err := compilePattern(source, newBudget())
	return err == nil && !p.matches("09:30:00Z") && !p.matches("09:30:00+01:00")
}

const locationProperties = `{
	"latitude": {"type": "number", "minimum": -90, "maximum": 90},
	"longitude": {"type": "number", "minimum": -180, "maximum": 180},
	"accuracy": {"type": "number", "minimum": 0}}`

// spellOutLocation gives an object with the location widget the properties
// that the widget fills in, so that all else can treat it as a group.
func spellOutLocation(v *jsontree.Value) {
	kind, own := v.Get("type").Str(), v.Get("properties")
	fits := (kind == "" || kind == "object") && v.Get("$ref") == nil && v.Get("allOf") == nil
	if hint(v, "widget").Str() != string(Location) || !fits {
		return
	}
	properties, _ := jsontree.Parse([]byte(locationProperties))
	switch {
	case len(own.Members()) == 0:
		v.Set("properties", properties)
		v.Set("required", &jsontree.Value{Kind: jsontree.Array, Items: []*jsontree.Value{jsontree.NewString("latitude"), jsontree.NewString("longitude")}})
	case own.Get("latitude") != nil && own.Get("accuracy") == nil && v.Get("additionalProperties") == nil:
		own.Set("accuracy", properties.Get("accuracy"))
	}
}

// hint returns a schema's hint to Sayso.
func hint(v *jsontree.Value, name string) *jsontree.Value {
	if own := v.Get("x-sayso").Get(name); own != nil {
		return own
	}
	return v.Get("x-runitby").Get(name)
}
