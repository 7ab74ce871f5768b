package schema_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// rules has a case for each keyword that reaches the validator. fails is the keyword that the failure names, or "" for a schema that is false.
var rules = []struct{ keywords, valid, invalid, fails string }{
	{`"type":["string","null"]`, `null`, `1`, "type"},
	{`"enum":[1,{"a":[2]}]`, `{"a":[2.0]}`, `2`, "enum"},
	{`"const":null`, `null`, `0`, "const"},
	{`"format":"date"`, `"2027-03-01"`, `"2027-02-30"`, "format"},
	{`"format":"url"`, `"https://example.org"`, `"javascript:go()"`, "format"},
	{draft7 + `,"contentEncoding":"base64"`, `"e30="`, `"{}"`, "contentEncoding"},
	{draft7 + `,"contentMediaType":"application/json"`, `"{}"`, `"e30="`, "contentMediaType"},
	{`"minimum":1.5`, `1.5`, `1.4`, "minimum"},
	{`"maximum":1.5`, `1.5`, `1.6`, "maximum"},
	{`"exclusiveMinimum":1.5`, `1.6`, `1.5`, "exclusiveMinimum"},
	{`"exclusiveMaximum":1.5`, `1.4`, `1.5`, "exclusiveMaximum"},
	{`"multipleOf":0.1`, `0.3`, `0.35`, "multipleOf"},
	{`"minLength":2.0`, `"éé"`, `"é"`, "minLength"},
	{`"maxLength":"2"`, `"éé"`, `"ééé"`, "maxLength"},
	{`"pattern":"^(?!a)"`, `"b"`, `"a"`, "pattern"},
	{`"format":"date","formatMinimum":"2027-03-01"`, `"2027-03-01"`, `"2027-02-28"`, "formatMinimum"},
	{`"format":"date","formatMaximum":"2027-03-01"`, `"2027-03-01"`, `"2027-03-02"`, "formatMaximum"},
	{`"format":"date","formatExclusiveMinimum":"2027-03-01"`, `"2027-03-02"`, `"2027-03-01"`, "formatExclusiveMinimum"},
	{`"format":"date","formatExclusiveMaximum":"2027-03-01"`, `"2027-02-28"`, `"2027-03-01"`, "formatExclusiveMaximum"},
	{`"items":{"const":1}`, `[1,1]`, `[1,2]`, "const"},
	{`"items":[true],"additionalItems":false`, `[1]`, `[1,2]`, "additionalItems"},
	{`"items":[true],"additionalItems":{"const":1}`, `[2,1]`, `[2,2]`, "const"},
	{`"prefixItems":[{"const":1}]`, `[1,2]`, `[2,1]`, "const"},
	{`"contains":{"const":1},"unevaluatedItems":false`, `[1]`, `[1,2]`, ""},
	{`"minItems":1`, `[1]`, `[]`, "minItems"},
	{`"maxItems":1`, `[1]`, `[1,2]`, "maxItems"},
	{`"uniqueItems":true`, `[1,2]`, `[1,1.0]`, "uniqueItems"},
	{`"contains":{"const":1}`, `[2,1]`, `[2]`, "minContains"},
	{`"contains":{"const":1},"minContains":2`, `[1,1]`, `[1,2]`, "minContains"},
	{`"contains":{"const":1},"maxContains":1`, `[1,2]`, `[1,1]`, "maxContains"},
	{`"properties":{"a/b":{"const":1}}`, `{"a/b":1}`, `{"a/b":2}`, "const"},
	{`"patternProperties":{"^a":{"const":1}},"additionalProperties":false`, `{"ab":1}`, `{"b":1}`, "additionalProperties"},
	{`"additionalProperties":false`, `{}`, `{"a":1}`, "additionalProperties"},
	{`"additionalProperties":{"const":1}`, `{"a":1}`, `{"a":2}`, "const"},
	{`"allOf":[{"properties":{"a":true}}],"unevaluatedProperties":false`, `{"a":1}`, `{"b":1}`, ""},
	{`"propertyNames":{"maxLength":1}`, `{"a":1}`, `{"ab":1}`, "maxLength"},
	{`"required":["a"]`, `{"a":1}`, `{}`, "required"},
	{`"minProperties":1`, `{"a":1}`, `{}`, "minProperties"},
	{`"maxProperties":0`, `{}`, `{"a":1}`, "maxProperties"},
	{`"dependencies":{"a":["b"]}`, `{"b":1}`, `{"a":1}`, "dependencies"},
	{`"dependencies":{"a":{"minProperties":2}}`, `{"b":1}`, `{"a":1}`, "minProperties"},
	{`"dependentRequired":{"a":["b"]}`, `{"b":1}`, `{"a":1}`, "dependentRequired"},
	{`"dependentSchemas":{"a":false}`, `{"b":1}`, `{"a":1}`, ""},
	{`"allOf":[true,{"const":1}]`, `1`, `2`, "const"},
	{`"anyOf":[{"const":1},{"const":2}]`, `2`, `3`, "anyOf"},
	{`"oneOf":[{"minimum":1},{"maximum":1}]`, `2`, `1`, "oneOf"},
	{`"not":{"const":1}`, `2`, `1`, "not"},
	{`"if":{"minimum":1},"then":{"const":1}`, `0`, `2`, "const"},
	{`"if":{"minimum":1},"else":{"const":0}`, `2`, `-1`, "const"},
	{`"$ref":"#/$defs/a","$defs":{"a":{"enum":[1]}}`, `1`, `2`, "enum"},
}

func TestEachRuleHoldsAndNamesItsKeyword(t *testing.T) {
	for _, rule := range rules {
		g := compile(t, "{"+rule.keywords+"}")
		if err := g.Validate(jsontree.Stored(rule.valid)); err != nil {
			t.Errorf("%s refuses %s: %v", rule.keywords, rule.valid, err)
		}
		failure, failed := errors.AsType[*schema.Failure](g.Validate(jsontree.Stored(rule.invalid)))
		if !failed {
			t.Errorf("%s accepts %s", rule.keywords, rule.invalid)
			continue
		}
		for failure.OnlyWraps() {
			failure = failure.Causes[0]
		}
		if failure.Keyword != rule.fails {
			t.Errorf("under %s, %s fails %q, not %q", rule.keywords, rule.invalid, failure.Keyword, rule.fails)
		}
	}
}

// A keyword that the normaliser keeps and the graph passes over would be accepted, and never checked.
func TestEveryKeywordWithARuleHasACase(t *testing.T) {
	rewritten := []string{"$recursiveRef", "$dynamicRef", "nullable", "discriminator", "propertyOrdering", "disallow", "readOnly"}
	var cases strings.Builder
	for _, rule := range rules {
		cases.WriteString(rule.keywords)
	}
	for _, name := range schema.KeywordNames {
		if schema.HasRule(name) && !slices.Contains(rewritten, name) && !strings.Contains(cases.String(), `"`+name+`":`) {
			t.Errorf("%s has no case", name)
		}
	}
}

func TestTheLimitOnSubschemasCountsThoseThatAreAdded(t *testing.T) {
	tuple := func(item string, count int) []byte {
		return []byte(`{"prefixItems":[` + strings.Repeat(item+",", count-1) + item + `]}`)
	}
	if _, err := schema.Compile(tuple(`{}`, 11_999), schema.Reading{}); err != nil {
		t.Error(err)
	}
	for _, source := range [][]byte{tuple(`{}`, 12_000), tuple(`{"nullable":true,"const":1}`, 4100)} {
		_, err := schema.Compile(source, schema.Reading{})
		if err == nil || !strings.Contains(issuesOf(nil, err)[0].Detail, "12000 subschemas") {
			t.Errorf("%.60s: got %v", source, err)
		}
	}
}

func TestOnlyAStoredSchemaMayHaveManySubschemasUnderALongKey(t *testing.T) {
	source := []byte(`{"properties":{"` + strings.Repeat("k", 2000) + `":{"prefixItems":[` + strings.Repeat("{},", 1000) + `{}]}}}`)
	_, asNew := schema.Compile(source, schema.Reading{})
	_, asStored := schema.Compile(source, schema.StoredReadings()[0])
	if asNew == nil || asStored != nil {
		t.Errorf("got %v as a new one, and %v as a stored one", asNew, asStored)
	}
}
