package schema_test

import (
	"errors"
	"strings"
	"testing"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

const (
	draft3    = `"$schema":"http://json-schema.org/draft-03/schema#"`
	draft4    = `"$schema":"http://json-schema.org/draft-04/schema#"`
	draft6    = `"$schema":"http://json-schema.org/draft-06/schema#"`
	draft7    = `"$schema":"http://json-schema.org/draft-07/schema#"`
	draft2019 = `"$schema":"https://json-schema.org/draft/2019-09/schema"`
	draft2020 = `"$schema":"https://json-schema.org/draft/2020-12/schema"`

	pets = `"components":{"schemas":{
		"Cat":{"type":"object","properties":{"kind":{"type":"string"},"lives":{"maximum":9}}},
		"Dog":{"type":"object","properties":{"kind":{"type":"string"},"lives":{"maximum":1}}}}},
		"oneOf":[{"$ref":"#/components/schemas/Cat"},{"$ref":"#/components/schemas/Dog"}]`
)

func compile(t testing.TB, source string) *schema.Graph {
	t.Helper()
	g, err := schema.Compile([]byte(source), schema.Reading{})
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return g
}

func accepts(g *schema.Graph, value *jsontree.Value) bool {
	g.Budget.Reset()
	return g.Validate(value) == nil
}

// Each dialect's valid and invalid values are the items of a JSON array, without its brackets.
var dialects = []struct{ name, schema, valid, invalid string }{
	{"const beside a draft-04 limit", `{"properties":{"agree":{"const":true},"n":{"minimum":0,"exclusiveMinimum":true}}}`, `{"agree":true,"n":1}`, `{"agree":false},{"n":0}`},
	{"if beside examples as text", `{"examples":"12","if":{"required":["a"]},"then":{"required":["b"]}}`, `{},{"a":1,"b":1}`, `{"a":1}`},
	{"later keywords in draft-04", `{` + draft4 + `,"contains":{"const":1},"maxContains":1,"propertyNames":{"maxLength":1},"dependentRequired":{"a":["b"]}}`, `[1,2],{"b":1}`, `[2],[1,1],{"bb":1},{"a":1}`},
	{"if in draft-06", `{` + draft6 + `,"if":{"minimum":5},"then":{"multipleOf":5},"else":{"const":1}}`, `10,1`, `6,2`},
	{"unevaluatedProperties in draft-07", `{` + draft7 + `,"allOf":[{"properties":{"a":true}}],"unevaluatedProperties":false}`, `{"a":1}`, `{"b":1}`},
	{"both kinds of exclusive limit", `{` + draft2020 + `,"exclusiveMinimum":0,"maximum":5,"exclusiveMaximum":true}`, `1,4.9`, `0,5`},
	{"a limit that is not exclusive", `{"minimum":0,"exclusiveMinimum":false,"exclusiveMaximum":false}`, `0`, `-1`},
	{"all three kinds of dependency", `{"dependencies":{"a":["b"],"c":"d","e":{"maxProperties":1}},"dependentRequired":{"a":["x"]},"dependentSchemas":{"f":false}}`,
		`{"a":1,"b":1,"x":1},{"e":1}`, `{"a":1,"b":1},{"a":1,"x":1},{"c":1},{"e":1,"d":1},{"f":1}`},

	{"prefixItems in draft-07", `{` + draft7 + `,"prefixItems":[{"type":"string"}],"items":{"type":"integer"}}`, `["a",1]`, `[1],["a","b"]`},
	{"items as a tuple in 2020-12", `{` + draft2020 + `,"items":[{"type":"string"}],"additionalItems":false}`, `["a"]`, `[1],["a","b"]`},
	{"prefixItems with additionalItems", `{"prefixItems":[{"type":"string"}],"additionalItems":false}`, `["a"]`, `["a",1]`},
	{"a tuple of no places", `{"items":[],"additionalItems":{"const":1}}`, `[1]`, `[2]`},
	{"a reference into a tuple", `{"prefixItems":[{"const":1},{"$ref":"#/items"}],"items":{"const":2},"contains":{"$ref":"#/prefixItems/0"}}`, `[1,2,2]`, `[1,1],[]`},

	{"siblings of $ref in draft-07", `{` + draft7 + `,"$ref":"#/definitions/a","maxLength":2,"pattern":"^a","definitions":{"a":{"type":"string"}}}`, `"ab"`, `"abc","b",1`},
	{"a type beside $ref that narrows it", `{"$ref":"#/$defs/a","type":"integer","$defs":{"a":{"type":"number"}}}`, `1`, `1.5`},
	{"a type beside $ref that contradicts it", `{"$ref":"#/$defs/a","type":"number","$defs":{"a":{"allOf":[{"type":"object"}],"required":["v"]}}}`, `{"v":1}`, `1,{}`},
	{"a type beside $ref that contradicts its enum", `{"$ref":"#/$defs/a","type":"object","$defs":{"a":{"enum":["x"]}}}`, `"x"`, `{},"y"`},
	{"no other keys beside $ref", `{` + draft7 + `,"$ref":"#/definitions/a","additionalProperties":false,"definitions":{"a":{"properties":{"a":true}}}}`, `{"a":1}`, `{"b":1}`},
	{"id as an anchor", `{"items":{"$ref":"#a"},"contains":{"$ref":"#b"},"$defs":{"a":{"id":"#a","type":"integer"},"b":{"$id":"#b","const":1}}}`, `[1,2]`, `[2],[1,"a"]`},
	{"id as a base in draft-04", `{` + draft4 + `,"definitions":{"a":{"enum":[1]}},"items":{"id":"http://example.com/i","definitions":{"a":{"enum":[2]}},"allOf":[{"$ref":"#/definitions/a"}]}}`, `[2]`, `[1]`},
	{"id as a mere label", `{"definitions":{"a":{"enum":[1]}},"properties":{"x":{"id":"field","allOf":[{"$ref":"#/definitions/a"}]},"y":{"id":"field"},"z":{"id":7}}}`, `{"x":1}`, `{"x":2}`},
	{"a reference into data", `{"enum":[{"type":"STRING"},"a"],"not":{"$ref":"#/enum/0"}}`, `{"type":"STRING"}`, `"a"`},
	{"a dynamic anchor that no way passes", `{"$id":"https://example.com/r","$ref":"list","$defs":{"other":{"$id":"other","$dynamicAnchor":"T","type":"string"},
		"list":{"$id":"list","items":{"$dynamicRef":"#T"},"$defs":{"t":{"$dynamicAnchor":"T","type":"integer"}}}}}`, `[1]`, `["a"]`},
	{"a recursive anchor below the root", `{"$id":"https://example.com/r","$ref":"short","$defs":{"short":{"$id":"short","$recursiveAnchor":true,"$ref":"tree","maxItems":1},
		"tree":{"$id":"tree","$recursiveAnchor":true,"items":{"$recursiveRef":"#"}}}}`, `[[[]]]`, `[[[],[]]]`},
	{"a fault in a definition that nothing uses", `{"const":1,"$defs":{"a":{"type":"date"}}}`, `1`, `2`},

	{"draft-03", `{` + draft3 + `,"required":true,"properties":{"a":{"type":"any","required":true},"b":{"required":false,"divisibleBy":2},"c":{"$ref":"#/definitions/c"}},
		"extends":{"maxProperties":3},"definitions":{"c":{"required":true}}}`, `{"a":1,"c":1}`, `{"a":1},{"c":1},{"a":1,"c":1,"b":1},{"a":1,"b":2,"c":1,"d":1}`},
	{"required as a flag and as a list", `{"required":["a","a"],"properties":{"b":{"required":true}}}`, `{"a":1,"b":1}`, `{"a":1},{"b":1}`},
	{"required as one name", `{"required":"a","properties":{"a":true}}`, `{"a":1}`, `{}`},

	{"nullable", `{"type":"string","minLength":2,"nullable":true}`, `"ab",null`, `"a",1`},
	{"not nullable", `{"type":"string","nullable":false}`, `"a"`, `null`},
	{"Swagger's nullable", `{"type":"string","x-nullable":true}`, `null`, `1`},
	{"nullable enum", `{"type":"string","enum":["a"],"nullable":true}`, `"a",null`, `"b"`},
	{"nullable reference", `{"nullable":true,"allOf":[{"$ref":"#/$defs/a"}],"unevaluatedProperties":false,"$defs":{"a":{"type":"object","properties":{"a":{"const":1}}}}}`, `{"a":1},null`, `{"a":2},{"b":1},1`},
	{"discriminator by name", `{"discriminator":{"propertyName":"kind"},` + pets + `}`, `{"kind":"Cat","lives":1},{"kind":"Dog"}`, `{"kind":"Dog","lives":9},{"lives":9},{"kind":"Fox","lives":9}`},
	{"discriminator by mapping", `{"discriminator":{"propertyName":"kind","mapping":{"cat":"#/components/schemas/Cat","kitten":"Cat"}},` + pets + `}`, `{"kind":"cat"},{"kind":"kitten"},{"kind":"Dog"}`, `{"kind":"Cat"}`},
	{"discriminator with a shared enum", `{"discriminator":"kind","properties":{"kind":{"enum":["cat","dog"]}},` + pets + `}`, `{"kind":"cat"},{"kind":"dog"}`, `{"kind":"dog","lives":9},{"kind":"Cat"}`},
	{"discriminator with numbers", `{"discriminator":{"propertyName":"kind","mapping":{"1":"#/$defs/A","2":"#/$defs/B"}},"anyOf":[{"$ref":"#/$defs/A"},{"$ref":"#/$defs/B"},{"type":"null"}],
		"$defs":{"A":{"type":"object","properties":{"kind":{"const":1}}},"B":{"type":"object","properties":{"kind":{"type":"integer"}}}}}`, `{"kind":1},{"kind":2},null`, `{"kind":3},{}`},
	{"discriminator over a further union", `{"discriminator":{"propertyName":"kind"},"oneOf":[{"$ref":"#/$defs/More"}],
		"$defs":{"More":{"oneOf":[{"properties":{"kind":{"const":"a"}}},{"properties":{"kind":{"const":"b"}}}]}}}`, `{"kind":"a"}`, `{"kind":"More"}`},

	{"Gemini's types", `{"type":"OBJECT","properties":{"type":{"type":["STRING","Null","string"],"enum":["STRING",null]},"any":{"type":"TYPE_UNSPECIFIED"}}}`, `{"type":"STRING","any":1}`, `{"type":"string"},[]`},
	{"Gemini's counts", `{"type":"ARRAY","minItems":"1","maxItems":"9223372036854775807"}`, `[1]`, `[]`},
	{"Gemini's enum of numbers", `{"type":"INTEGER","format":"enum","enum":["101","201"]}`, `101`, `"101",102`},
	{"Gemini's Python SDK", `{"any_of":[{"type":"STRING","max_length":1,"pattern":null,"enum":null},{"ref":"#/defs/a"}],"type":null,"min_items":null,"defs":{"a":{"type":"BOOLEAN"}}}`, `"a",true`, `"ab",1`},

	{"limits on a date", `{"format":"date","formatMinimum":"2027-03-01","formatExclusiveMaximum":"2027-04-01"}`, `"2027-03-01","2027-03-31",1`, `"2027-02-28","2027-04-01"`},
	{"limits on an instant", `{"formatExclusiveMinimum":"2027-03-01T09:00:00+01:00","formatMaximum":"2027-03-02T00:00:00Z"}`,
		`"2027-03-01T08:00:00.5Z","2027-03-02t09:00:00+09:00"`, `"2027-03-01T08:00:00Z","2027-03-01T23:00:00-02:00","9999-12-31T23:00:00-05:00","soon"`},
	{"a day as the limit of a date and time", `{"format":"date-time","formatMaximum":"2027-03-01"}`, `"2027-03-01T23:59:00-08:00"`, `"2027-03-02T00:00:00+09:00"`},
	{"limits on the clock", `{"format":"time","formatMinimum":"09:00","format_maximum":"17:00:00"}`, `"09:00:00+09:00","17:00:00Z"`, `"08:59:59Z","17:00:01+01:00"`},
	{"limits on a time with an offset", `{"formatMinimum":"09:00:00Z","formatMaximum":"17:00:00Z"}`, `"01:00:00+09:00"`, `"09:00:00+01:00","2027-03-01"`},

	{"an exclusive flag in quotes", `{"minimum":0,"exclusiveMinimum":"true"}`, `1`, `0`},
	{"a POSIX class", `{"pattern":"^[[:alpha:]][_[:digit:]]*$"}`, `"x","x_1"`, `"1","a]"`},
	{"Python's anchors", `{"pattern":"\\A[a-z]+\\Z"}`, `"abc"`, `"AabcZ","a1"`},
	{"keywords in lower case", `{"maxlength":1,"unique-items":"true"}`, `"a",[1,2]`, `"ab",[1,1]`},
	{"notes of the wrong type", `{"title":1,"description":["a"],"examples":{"a":1},"deprecated":"yes","$comment":1,"const":null}`, `null`, `1`},
	{"an enum with repeats", `{` + draft7 + `,"enum":[1,1.0]}`, `1`, `2`},
	{"a count past the validator's integers", `{"minLength":1e30}`, `1`, `"a"`},
	{"a vocabulary without validation", `{` + draft2020 + `,"$vocabulary":{"https://json-schema.org/draft/2020-12/vocab/core":true},"const":1}`, `1`, `2`},
	{"content in draft-07", `{` + draft7 + `,"contentMediaType":"application/json"}`, `"{}"`, `"{"`},
}

func TestEveryDialectKeepsItsRules(t *testing.T) {
	for _, c := range dialects {
		t.Run(c.name, func(t *testing.T) {
			g := compile(t, c.schema)
			for want, values := range map[bool]string{true: c.valid, false: c.invalid} {
				for _, value := range jsontree.Stored("[" + values + "]").Items {
					if accepts(g, value) != want {
						t.Errorf("%s: valid is %t", value.JSON(), !want)
					}
				}
			}
		})
	}
}

var faults = []struct{ schema, pointer, mend string }{
	{`{"items":{"exclusiveMinimum":true}}`, "/items/exclusiveMinimum", `"exclusiveMinimum": 0`},
	{`{"maximum":"5"}`, "/maximum", "without quotes: 5"},
	{`{"minimum":"2027-01-01"}`, "/minimum", "formatMinimum"},
	{`{"formatMinimum":"today"}`, "/formatMinimum", "a fixed date"},
	{`{"formatMaximum":{"$data":"1/end"}}`, "/formatMaximum", "a fixed date"},
	{`{"format":"date","formatMaximum":"17:00"}`, "/formatMaximum", "in that format"},
	{`{"multipleOf":0}`, "/multipleOf", "above 0"},
	{`{"any_of":[{"max_length":1.5}]}`, "/any_of/0/max_length", "whole number"},
	{`{"maxLength":1,"max_length":2}`, "/max_length", "Keep one"},
	{`{"uniqueItems":"yes"}`, "/uniqueItems", "true or false"},
	{`{"enum":[]}`, "/enum", "List the values"},
	{`{"enum":"a, b"}`, "/enum", "List the values"},
	{`{"oneOf":[]}`, "/oneOf", "List its schemas"},
	{`{"type":["string","date"]}`, "/type/1", "a string with a format"},
	{`{"type":[{"type":"string"}]}`, "/type/0", "under anyOf"},
	{`{"format":["email"]}`, "/format", "a name"},
	{`{"pattern":{}}`, "/pattern", "in a string"},
	{`{"patternProperties":{"(":true}}`, "/patternProperties/(", "no regular expression"},
	{`{"properties":{"a":"string"}}`, "/properties/a", `{"type": "string"}`},
	{`{"properties":{"a":true,"required":["a"]}}`, "/properties/required", "beside properties"},
	{`{"properties":[{"name":"a"}]}`, "/properties", "a key for each field"},
	{`{"required":[1]}`, "/required/0", "names of fields"},
	{`{"anyOf":[{"required":true}]}`, "/anyOf/0/required", "in its parent"},
	{`{"prefixItems":[true],"items":[false]}`, "/items", "Keep one"},
	{`{"disallow":"null"}`, "/disallow", "with not"},
	{`{"discriminator":{},"oneOf":[true]}`, "/discriminator", "propertyName"},
	{`{` + draft4 + `,"if":{"$ref":"#/no"},"then":false}`, "/if/$ref", "Nothing in the schema"},
	{`{"$ref":"#a","$defs":{"a":{"$anchor":"a"},"b":{"$anchor":"a"}}}`, "/$ref", "by its pointer"},
	{`{"$ref":"#/$defs/a","$defs":{"a":{"nullable":true,"$ref":"#/$defs/a"}}}`, "/$defs/a", "endless loop"},
	{`{"$id":"https://example.com/r","anyOf":[{"$ref":"list"},{"$ref":"texts"}],"$defs":{"texts":{"$id":"texts","$ref":"list","$defs":{"t":{"$dynamicAnchor":"T","type":"string"}}},
		"list":{"$id":"list","items":{"$dynamicRef":"#T"},"$defs":{"t":{"$dynamicAnchor":"T"}}}}}`, "/$defs/list/items/$dynamicRef", "plain $ref"},
}

func TestARuleThatCannotHoldIsRefusedWithItsPointerAndMend(t *testing.T) {
	for _, c := range faults {
		_, err := schema.Compile([]byte(c.schema), schema.Reading{})
		refusal, ok := errors.AsType[*schema.Error](err)
		if !ok || len(refusal.Issues) != 1 || refusal.Issues[0].Pointer != c.pointer || !strings.Contains(refusal.Issues[0].Detail, c.mend) {
			t.Errorf("%s: got %#v", c.schema, err)
		}
	}
}

func TestAKeywordWithoutEffectGivesAWarning(t *testing.T) {
	for _, c := range []struct{ schema, pointer, mend string }{
		{`{"pattern":"/^[a-z]+$/i"}`, "/pattern", `Write "^[a-z]+$", with both cases`},
		{`{"pattern":"/^\\d+$/"}`, "/pattern", `Write "^\\d+$".`},
		{`{"patternProperties":{"/a/g":true}}`, "/patternProperties/~1a~1g", "no slashes"},
		{`{"prefixItems":[{"maxLenght":1}]}`, "/prefixItems/0/maxLenght", "Write maxLength"},
		{`{"Required":["a"]}`, "/Required", "Write required"},
		{`{"readonly":true}`, "/readonly", "Write readOnly"},
		{`{"min":1}`, "/min", "minimum, minLength or minItems"},
		{`{"type":"object","city":{"type":"string"}}`, "/city", "under properties"},
		{`{"type":"integer","formatMinimum":"2027-01-01"}`, "/formatMinimum", "no effect"},
		{`{"contentSchema":{"type":"object"}}`, "/contentSchema", "not checked"},
		{`{"format":"datetime"}`, "/format", `Write "date-time"`},
		{`{"format":"iban"}`, "/format", "Add a pattern"},
		{`{"type":"array","max_length":3}`, "/max_length", "maxItems"},
		{`{"type":"string","minimum":3}`, "/minimum", "minLength"},
		{`{"type":"integer","pattern":"^1"}`, "/pattern", "minimum"},
		{`{"type":"array","format":"email"}`, "/format", "under items"},
		{`{"type":"array","enum":["a"]}`, "/type", "under items"},
		{`{"then":false}`, "/then", "without if"},
		{`{"if":false}`, "/if", "without then"},
		{`{"minContains":2}`, "/minContains", "without contains"},
		{`{"items":true,"additionalItems":false}`, "/additionalItems", "maxItems"},
		{`{"items":[{"type":"string"}]}`, "/items", "remove the brackets"},
		{`{"properties":{"additionalProperties":false}}`, "/properties/additionalProperties", "beside properties"},
		{`{"title":1}`, "/title", "as a string"},
		{`{"$ref":"#/$defs/a","type":"number","$defs":{"a":{"type":"object"}}}`, "/type", "Remove the type"},
		{`{"discriminator":{"propertyName":"kind"}}`, "/discriminator", "under oneOf"},
		{`{"discriminator":{"propertyName":"kind"},"oneOf":[{"type":"object"}]}`, "/oneOf/0", "with a const"},
	} {
		got := compile(t, c.schema).Warnings
		if len(got) != 1 || got[0].Pointer != c.pointer || !strings.Contains(got[0].Detail, c.mend) {
			t.Errorf("%s: got %q", c.schema, got)
		}
	}
	for _, plain := range []string{
		`{"pattern":"^/a/.+/i$"}`, `{"pattern":"/users/list"}`, `{"x-anything":1,"externalDocs":{},"example":1}`,
		`{"type":"integer","format":"int64"}`, `{"type":["string","number"],"minimum":1,"minLength":1}`,
	} {
		if got := compile(t, plain).Warnings; got != nil {
			t.Errorf("%s: got %q", plain, got)
		}
	}
}

func TestPropertyOrderingOrdersTheFields(t *testing.T) {
	var keys []string
	for _, p := range compile(t, `{"properties":{"a":true,"b":true,"c":true},"propertyOrdering":["c","gone","a"]}`).Root.Properties {
		keys = append(keys, p.Key)
	}
	if got := strings.Join(keys, ""); got != "cab" {
		t.Errorf("got %s", got)
	}
}
