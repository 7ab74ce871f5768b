package schema

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// The validator's compiler is quadratic in the number of subschemas, and much
// more steeply so for the keywords that only draft 2020-12 has.
const (
	maxSubschemas     = 12_000
	maxSubschemas2020 = 3000
	maxSearch         = 1_000_000 // references to anchors, times subschemas
)

// document is a schema's JSON, adjusted so that the validator can compile it.
type document struct {
	root *jsontree.Value
	// The validator knows only RE2, so it is shown no patterns.
	patterns    map[*jsontree.Value]string
	keyPatterns map[string]string // a stand-in key of patternProperties → the real one
	anchors     []anchor
	named       map[string]string // the root resource's $anchors → their pointers
	refs        []*jsontree.Value // in the root resource
	lookups     int               // references to an anchor, each of which the validator searches for
	budget      *Budget
	subschemas  int
	needs2020   bool
	needs2019   bool
}

// anchor is a $dynamicAnchor.
type anchor struct {
	name, pointer string
	outermost     bool // in the root's own resource
}

func readDocument(source []byte) (*document, *Error) {
	root, err := jsontree.Parse(source)
	if err != nil {
		return nil, Refuse(err.Pointer, "%s", err.Detail)
	}
	if !root.Is(jsontree.Object) && !root.Is(jsontree.Bool) {
		return nil, Refuse("", `A schema is a JSON object such as {"type":"object","properties":{…}}, and this is %s.`, root.Kind)
	}
	d := &document{root: root, patterns: map[*jsontree.Value]string{}, keyPatterns: map[string]string{}, named: map[string]string{}, budget: newBudget()}
	d.walk(root, "", true)
	d.pointAtAnchors()
	switch {
	case d.subschemas > maxSubschemas:
		return nil, Refuse("", "The schema has %d subschemas, and the limit is %d. Split it over several requests.", d.subschemas, maxSubschemas)
	case d.lookups*d.subschemas > maxSearch:
		return nil, Refuse("", "The schema has too many references to anchors for its size. Write them as pointers, such as #/$defs/Name.")
	case d.budget.Doubtful():
		return nil, TooSlow()
	}
	return d, nil
}

// pointAtAnchors spares the validator its search, where a reference and its anchor are both in the root resource.
func (d *document) pointAtAnchors() {
	for _, ref := range d.refs {
		if pointer, ok := d.named[ref.Text]; ok {
			ref.Text = fragment(pointer)
			d.lookups--
		}
	}
}

func (d *document) noteAnchors(v *jsontree.Value, pointer string, outermost bool) {
	if name := v.Get("$dynamicAnchor").Str(); name != "" {
		d.anchors = append(d.anchors, anchor{name, pointer, outermost})
	}
	if name := v.Get("$anchor").Str(); name != "" && outermost {
		d.named["#"+name] = pointer
	}
	ref := v.Get("$ref")
	if _, name, _ := strings.Cut(ref.Str(), "#"); name != "" && name[0] != '/' {
		if d.lookups++; outermost {
			d.refs = append(d.refs, ref)
		}
	}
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
	d.noteAnchors(v, pointer, outermost)
	d.hidePatterns(v)
	spellOutLocation(v)

	for _, m := range v.Members() {
		d.needs2020 = d.needs2020 || sets2020Apart(m)
		d.needs2019 = d.needs2019 || !sameSinceDraft7(m.Key)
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

// sets2020Apart reports whether draft 2019-09 would read a keyword differently.
func sets2020Apart(keyword jsontree.Member) bool {
	switch keyword.Key {
	case "$dynamicRef", "$dynamicAnchor", "$recursiveRef", "$vocabulary", "prefixItems", "unevaluatedItems":
		return true
	case "items":
		return keyword.Value.Is(jsontree.Array)
	case "$anchor":
		return strings.HasPrefix(keyword.Value.Str(), "_")
	}
	return false
}

// sameSinceDraft7 reports whether a keyword is known to mean the same, and to allow the same values, in draft-07 and after.
func sameSinceDraft7(keyword string) bool {
	switch keyword {
	case "$schema", "title", "description", "default", "examples", "readOnly", "type", "enum", "const", "format", "allOf", "anyOf", "oneOf", "not",
		"if", "then", "else", "properties", "required", "additionalProperties", "minProperties", "maxProperties", "items", "minItems", "maxItems",
		"uniqueItems", "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "x-sayso", "x-runitby":
		return true
	}
	return false
}

func (d *document) hidePatterns(v *jsontree.Value) {
	if v.Get("pattern").Is(jsontree.String) {
		pattern := v.Delete("pattern").Text
		d.patterns[v] = pattern
		if v.Get("format").Str() == "time" && d.forbidsOffset(pattern) {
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

func (d *document) forbidsOffset(source string) bool {
	p, err := compilePattern(source, d.budget)
	return err == nil && !p.Matches("09:30:00Z") && !p.Matches("09:30:00+01:00")
}
