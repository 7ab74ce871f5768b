package schema

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sayso/render/jsontree"
)

// These warnings are for what is valid JSON Schema, and does not do what its author is likely to think.

func (n *normaliser) warnOfUnknownKeyword(m jsontree.Member) {
	if strings.HasPrefix(m.Key, "x-") || len(n.warnings) == mostIssues {
		return
	}
	meant := cmp.Or(shorthands[m.Key], likelyMeant(m.Key, keywordNames))
	switch {
	case m.Key == "contentSchema":
		n.warn(m.Value, "What a string holds is not checked against contentSchema. Describe the value itself, as an object or an array.")
	case meant != "":
		n.warn(m.Value, "%q is no keyword, so it has no effect. Write %s.", m.Key, meant)
	case m.Value.Get("type") != nil:
		n.warn(m.Value, "%q is no keyword, so it has no effect. If it is a field, move it under properties.", m.Key)
	default:
		n.warn(m.Value, "%q is no keyword, so it has no effect. Remove it, or say its rule in JSON Schema.", m.Key)
	}
}

// shorthands are the words that other form libraries have for a keyword.
var shorthands = map[string]string{
	"min": "minimum, minLength or minItems", "max": "maximum, maxLength or maxItems", "step": "multipleOf", "regex": "pattern",
	"choices": "enum", "label": "title", "unique": "uniqueItems",
}

func (n *normaliser) warnOfUnknownFormat(v *jsontree.Value) {
	if len(n.warnings) == mostIssues || slices.Contains(checkedFormats, v.Text) || slices.Contains(describingFormats, v.Text) {
		return
	}
	if meant := likelyMeant(v.Text, checkedFormats); meant != "" {
		n.warn(v, "The format %q is unknown, so it is not checked. Write %q.", v.Text, meant)
		return
	}
	n.warn(v, "The format %q is unknown, so it is not checked. Add a pattern if answers must follow it.", v.Text)
}

var regexpLiteral = regexp.MustCompile(`(?s)^/(.+)/([gimsuy]*)$`)

func (n *normaliser) warnOfSlashes(pattern string, at *jsontree.Value) {
	literal := regexpLiteral.FindStringSubmatch(pattern)
	if literal == nil {
		return
	}
	advice := "."
	if strings.Contains(literal[2], "i") {
		advice = ", with both cases of its letters, as in [A-Za-z]."
	}
	n.warn(at, "A pattern has no slashes around it and no flags, so an answer would have to contain these. Write %s%s", jsontree.NewString(literal[1]).JSON(), advice)
}

// partners holds the keywords that do nothing without another.
var partners = map[string]string{"then": "if", "else": "if", "minContains": "contains", "maxContains": "contains"}

// limitsFor says how to limit a value of one kind.
var limitsFor = map[kindSet]string{
	texts:   "A string takes minLength, maxLength, pattern and format.",
	numbers: "A number takes minimum, maximum and multipleOf.",
	arrays:  "An array takes minItems and maxItems, and rules for its items go under items.",
	objects: "Rules for an object's fields go under properties.",
}

// warnOfIdleKeywords looks for keywords that can have no effect where they stand.
func (n *normaliser) warnOfIdleKeywords(s *subschema) {
	kinds := typedKinds(s.normal)
	for _, m := range s.given.Members() {
		applies := keywords[m.Key].applies
		if m.Key == "format" && slices.Contains(checkedFormats, m.Value.Str()) {
			applies = texts
		}
		switch partner := partners[m.Key]; {
		case m.Value.Is(jsontree.Bool) && (m.Key == "required" || m.Key == "additionalProperties"): // generators put these on every type
		case applies != 0 && applies&kinds == 0:
			advice := cmp.Or(limitsFor[kinds&^nulls], "Remove it, or change the type.")
			n.warn(m.Value, "%s has no effect on the type %s. %s", m.Key, s.normal.Get("type").JSON(), advice)
		case partner != "" && s.given.Get(partner) == nil:
			n.warn(m.Value, "%s has no effect without %s beside it.", m.Key, partner)
		}
	}
	if test := s.given.Get("if"); test != nil && s.given.Get("then") == nil && s.given.Get("else") == nil {
		n.warn(test, "if has no effect without then or else beside it.")
	}
	if kinds&listedKinds(s.normal) == 0 {
		n.warn(s.given.Get("type"), "No value that is listed here has the type %s, so none can be given. Change the type; for an array, move the enum under items.", s.normal.Get("type").JSON())
	}
	if field := s.given.Get("properties").Get("additionalProperties"); field.Is(jsontree.Bool) {
		n.warn(field, "Under properties this is a field named additionalProperties. Move it out, beside properties.")
	}
	n.warnOfIdleItems(s)
}

func (n *normaliser) warnOfIdleItems(s *subschema) {
	items, rest := s.given.Get("items"), s.given.Get("additionalItems")
	switch {
	case rest != nil && !rest.True() && items != nil && !items.Is(jsontree.Array):
		n.warn(rest, "additionalItems has no effect unless items is an array. To limit the length, use maxItems.")
	case len(items.List()) == 1 && rest == nil && s.given.Get("maxItems") == nil:
		n.warn(items, "In an array, this schema is for the first item alone. If it is for every item, remove the brackets around it.")
	}
}
