package form_test

import "testing"

const openTag = `{"type":"object","properties":{"by":{"type":"string","title":"Send by"},"zip":{"type":"string"},"number":{"type":"string"}},"required":["by"],
	"oneOf":[{"properties":{"by":{"const":"post"}},"required":["zip"]},{"properties":{"by":{"const":"fax"}},"required":["number"]}]}`

// Schemas as zod, pydantic, OpenAPI and people write them. Each answer must come
// back from a prefilled page, pass as JSON, and be possible to enter from empty.
var kinds = []struct {
	name, schema string
	answers      []string
}{
	{"root string", `{"type":"string"}`, []string{`"hi"`}},
	{"root enum", `{"enum":[1,"a",[1],{"k":2},false]}`, []string{`1`, `[1]`, `{"k":2}`, `false`}},
	{"root list", `{"type":"array","items":{"type":"number"}}`, []string{`[1.5,2]`, `[]`}},
	{"root union", `{"anyOf":[{"type":"boolean"},{"type":"array","items":{"type":"string"}}]}`, []string{`false`, `["a"]`}},
	{"root anything", `true`, []string{`{"a":[1,null]}`, `"12"`, `"plain"`}},
	{"draft-04", `{"$schema":"http://json-schema.org/draft-04/schema#","id":"http://example.com/a","properties":{
		"n":{"type":"number","minimum":0,"exclusiveMinimum":true},"r":{"$ref":"#word"}},"definitions":{"w":{"id":"#word","type":"string"}}}`, []string{`{"n":0.1,"r":"w"}`}},
	{"draft-04 unannounced", single(`{"type":"integer","maximum":50,"exclusiveMaximum":true}`), []string{`{"x":49}`}},
	{"draft-06", `{"$schema":"http://json-schema.org/draft-06/schema#","properties":{"a":{"const":1},"b":{"type":"array","items":{"type":"integer"},"contains":{"const":2}}},"required":["a"]}`, []string{`{"a":1,"b":[1,2]}`}},
	{"draft-07 tuple", `{"$schema":"http://json-schema.org/draft-07/schema#","type":"array","items":[{"type":"string"},{"type":"boolean"}],"additionalItems":{"type":"integer"}}`, []string{`["a"]`, `["a",false,1,2]`}},
	{"2019-09 $recursiveRef", `{"$schema":"https://json-schema.org/draft/2019-09/schema","$recursiveAnchor":true,"properties":{"n":{"type":"integer"},"next":{"$recursiveRef":"#"}}}`, []string{`{"n":1,"next":{"next":{"n":3}}}`}},
	{"$anchor and $id", `{"$id":"https://example.com/root","properties":{"a":{"$ref":"#word"},"b":{"$ref":"count"}},
		"$defs":{"w":{"$anchor":"word","type":"string"},"c":{"$id":"count","$ref":"#/$defs/n","$defs":{"n":{"type":"integer"}}}}}`, []string{`{"a":"1","b":1}`}},
	{"$dynamicRef", `{"$id":"https://example.com/ints","$ref":"list","$defs":{"item":{"$dynamicAnchor":"T","type":"integer"},
		"list":{"$id":"list","type":"array","items":{"$dynamicRef":"#T"},"$defs":{"any":{"$dynamicAnchor":"T"}}}}}`, []string{`[1,2]`}},
	{"escaped pointer", `{"properties":{"a":{"$ref":"#/$defs/List%5Bint%5D"},"b":{"$ref":"#/$defs/a~1b"},"c":{"$ref":"#/$defs/Größe"},"d":{"$ref":"#/$defs/Page[int]"}},
		"$defs":{"List[int]":{"enum":[1]},"a/b":{"enum":[2]},"Größe":{"enum":[3]},"Page[int]":{"enum":[4]}}}`, []string{`{"a":1,"b":2,"c":3,"d":4}`}},
	{"reference to a sibling", object(`"a":{"type":"string","pattern":"^x"},"b":{"$ref":"#/properties/a"}`), []string{`{"b":"xy"}`}},
	{"keywords as keys", object(`"pattern":{"type":"string"},"properties":` + object(`"type":{"type":"integer"}`) + `,"$ref":{"type":"string"},"enum":{"type":"boolean"},"$id":{"type":"string"}`),
		[]string{`{"pattern":"(","properties":{"type":1},"$ref":"#","enum":true,"$id":"a"}`}},

	{"zod tuple", single(`{"type":"array","prefixItems":[{"type":"number"},{"anyOf":[{"type":"string"},{"type":"null"}]},{"type":"boolean"}],"items":{"type":"string"}}`), []string{`{"x":[1,null,true,"rest"]}`}},
	{"zod record", single(`{"type":"object","propertyNames":{"type":"string"},"additionalProperties":{"type":"number"}}`), []string{`{"x":{"a":1,"b c":2}}`, `{"x":{}}`}},
	{"zod record by enum", single(`{"type":"object","propertyNames":{"type":"string","enum":["mon","tue"]},"additionalProperties":{"type":"boolean"},"required":["mon","tue"]}`), []string{`{"x":{"mon":true,"tue":false}}`}},
	{"zod partial record", single(`{"type":"object","propertyNames":{"enum":["mon","tue"]},"additionalProperties":{"type":"integer"}}`), []string{`{"x":{"tue":2}}`}},
	{"zod optional", object(`"a":{"anyOf":[{"not":{}},{"type":"string"}]},"b":{"anyOf":[{"anyOf":[{"not":{}},{"type":"number"}]},{"type":"null"}]}`), []string{`{"a":"1","b":1}`, `{}`}},
	{"zod empty or email", single(`{"anyOf":[{"type":"string","format":"email"},{"type":"string","const":""}]}`), []string{`{"x":""}`, `{"x":"a@example.com"}`}},
	{"zod literal or number", single(`{"anyOf":[{"type":"string","const":"auto"},{"type":"number"}]}`), []string{`{"x":"auto"}`, `{"x":3}`}},
	{"zod one or many", single(`{"anyOf":[{"type":"string"},{"type":"array","items":{"type":"string"}}]}`), []string{`{"x":"a"}`, `{"x":["a","b"]}`}},
	{"zod intersection", `{"allOf":[` + object(`"a":{"type":"string"}`, "a") + `,{"anyOf":[` + object(`"k":{"const":1},"b":{"type":"string"}`, "k") + `,` + object(`"k":{"const":2}`, "k") + `]}]}`, []string{`{"a":"a","k":1,"b":"b"}`, `{"a":"a","k":2}`}},
	{"zod boolean tag", single(`{"anyOf":[` + object(`"ok":{"type":"boolean","const":true},"value":{"type":"string"}`, "ok", "value") + `,` + object(`"ok":{"type":"boolean","const":false}`, "ok") + `]}`), []string{`{"x":{"ok":true,"value":"v"}}`, `{"x":{"ok":false}}`}},
	{"zod json", `{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"type":"array","items":{"$ref":"#"}},{"type":"object","additionalProperties":{"$ref":"#"}}]}`, []string{`{"a":[1,"1",true,{"b":[]}]}`}},
	{"nullable union with a branch of no type", `{"anyOf":[{},{"type":"boolean"},{"type":"null"}]}`, []string{`null`, `"a"`}},
	{"zod loose object", `{"type":"object","properties":{"a":{"type":"string"}},"additionalProperties":{}}`, []string{`{"a":"1","more":[1]}`}},
	{"enum list with repeats", single(`{"type":"array","items":{"enum":["a","b"]}}`), []string{`{"x":["a","b"]}`, `{"x":["b","a","b"]}`}},

	{"pydantic decimal", single(`{"anyOf":[{"type":"number","minimum":0},{"type":"string","pattern":"^(?!^[-+.]*$)[+-]?0*\\d*\\.?\\d*$"},{"type":"null"}]}`), []string{`{"x":1.10}`, `{"x":null}`}},
	{"pydantic discriminator", `{"properties":{"pets":{"type":"array","items":{"discriminator":{"propertyName":"kind"},"oneOf":[{"$ref":"#/$defs/Cat"},{"$ref":"#/$defs/Dog"}]}}},"$defs":{
		"Cat":{"title":"Cat","type":"object","properties":{"kind":{"const":"cat","default":"cat"},"lives":{"type":"integer"}},"required":["lives"]},
		"Dog":{"title":"Dog","type":"object","properties":{"kind":{"enum":["dog","puppy"]},"barks":{"type":"boolean"}},"required":["kind"]}}}`, []string{`{"pets":[{"kind":"puppy"},{"kind":"cat","lives":9}]}`}},
	{"pydantic 1 enum", `{"properties":{"c":{"default":"r","allOf":[{"$ref":"#/definitions/C"}]}},"definitions":{"C":{"title":"C","enum":["r","g"]}}}`, []string{`{"c":"g"}`, `{"c":"r"}`}},
	{"pydantic dict of models", single(`{"type":"object","additionalProperties":` + object(`"tags":{"type":"array","items":{"type":"string"}}`, "tags") + `}`), []string{`{"x":{"a":{"tags":["t"]},"b":{"tags":[]}}}`}},
	{"pydantic optional model", single(`{"anyOf":[` + object(`"a":{"type":"string"},"n":{"type":"integer","default":1}`) + `,{"type":"null"}],"default":null}`), []string{`{"x":null}`, `{"x":{"n":1}}`, `{"x":{"a":"a","n":2}}`}},
	{"pydantic optional literal", single(`{"anyOf":[{"const":"only"},{"type":"null"}],"default":null}`), []string{`{"x":null}`, `{"x":"only"}`}},
	{"anchor that only 2020-12 allows", `{"$schema":"https://json-schema.org/draft/2020-12/schema","$ref":"#_a","$defs":{"a":{"$anchor":"_a","type":"integer"}}}`, []string{`1`}},
	{"pydantic date or time", single(`{"anyOf":[{"type":"string","format":"date"},{"type":"string","format":"date-time"},{"type":"string","format":"duration"}]}`), []string{`{"x":"2027-01-02"}`, `{"x":"2027-01-02T03:04:05Z"}`, `{"x":"P1DT2H"}`}},
	{"union with a default", object(`"x":{"anyOf":[{"type":"integer"},{"const":"auto"}],"default":"auto"}`), []string{`{"x":"auto"}`, `{"x":4}`}},
	{"mutual recursion", `{"$ref":"#/$defs/A","$defs":{"A":` + object(`"n":{"type":"integer"},"b":{"$ref":"#/$defs/B"}`, "n") + `,"B":` + object(`"a":{"$ref":"#/$defs/A"}`, "a") + `}}`, []string{`{"n":1}`, `{"n":1,"b":{"a":{"n":2}}}`}},
	{"expression tree", `{"oneOf":[{"type":"number"},` + object(`"op":{"enum":["+","*"]},"left":{"$ref":"#"},"right":{"$ref":"#"}`, "op", "left", "right") + `]}`, []string{`{"op":"+","left":1,"right":{"op":"*","left":2,"right":3}}`}},
	{"linked tuple", `{"type":"array","prefixItems":[{"type":"integer"},{"$ref":"#"}],"minItems":1}`, []string{`[1,[2,[3]]]`}},
	{"matrix", single(`{"type":"array","items":{"type":"array","minItems":2,"maxItems":2,"items":{"type":"integer"}}}`), []string{`{"x":[[1,2],[3,4]]}`}},

	{"OpenAPI inheritance", `{"oneOf":[{"$ref":"#/components/schemas/Car"},{"$ref":"#/components/schemas/Van"}],"components":{"schemas":{
		"Base":` + object(`"type":{"type":"string"},"plate":{"type":"string","pattern":"^[A-Z]+$","example":"AB"}`, "type") + `,
		"Car":{"allOf":[{"$ref":"#/components/schemas/Base"},` + object(`"type":{"enum":["car"]},"seats":{"type":"integer","format":"int32"}`) + `]},
		"Van":{"allOf":[{"$ref":"#/components/schemas/Base"},` + object(`"type":{"enum":["van"]},"load":{"type":"number","nullable":true}`) + `]}}}}`, []string{`{"type":"van","plate":"AB","load":1.5}`}},
	{"OpenAPI nullable", object(`"s":{"type":"string","nullable":true},"e":{"type":"string","enum":["a","b"],"nullable":true},"o":{"nullable":true,"allOf":[`+object(`"n":{"type":"integer"}`, "n")+`]}`, "s", "e", "o"),
		[]string{`{"s":null,"e":null,"o":null}`, `{"s":"s","e":"b","o":{"n":1}}`}},
	{"OpenAPI discriminator", `{"discriminator":{"propertyName":"kind","mapping":{"van":"#/definitions/Van"}},"oneOf":[{"$ref":"#/definitions/Car"},{"$ref":"#/definitions/Van"}],"definitions":{
		"Car":` + object(`"kind":{"type":"string"},"seats":{"type":"integer"}`) + `,"Van":` + object(`"load":{"type":"number"}`) + `}}`, []string{`{"kind":"Car","seats":4}`, `{"kind":"van","load":1.5}`, `{"kind":"van"}`}},
	{"Gemini", `{"type":"OBJECT","properties":{"room":{"type":"INTEGER","format":"enum","enum":["101","201"]},"tags":{"type":"ARRAY","minItems":"1","items":{"type":"STRING"}}}}`, []string{`{"room":201,"tags":["a"]}`}},
	{"tag that only the branches list", `{"type":"object","required":["k","v"],"oneOf":[` + object(`"k":{"const":"a"},"v":{"type":"string"}`) + `,` + object(`"k":{"const":"b"},"v":{"type":"integer"}`) + `]}`, []string{`{"k":"a","v":"1"}`, `{"k":"b","v":1}`}},
	{"tag that is any string outside the branches", openTag, []string{`{"by":"post","zip":"1"}`, `{"by":"fax","number":"2"}`}},
	{"tag beside its union", `{"type":"object","properties":{"k":{"enum":["a","b"]}},"required":["k"],"oneOf":[` + object(`"k":{"const":"a"},"x":{"type":"string"}`, "x") + `,` + object(`"k":{"const":"b"},"y":{"type":"integer"}`) + `]}`, []string{`{"k":"a","x":"x"}`, `{"k":"b","y":1}`}},
	{"one of two fields", `{"properties":{"mail":{"type":"string"},"fax":{"type":"string"}},"anyOf":[{"required":["mail"]},{"required":["fax"]}]}`, []string{`{"fax":"1"}`, `{"mail":"m","fax":"1"}`}},
	{"two unions", `{"type":"object","allOf":[{"oneOf":[` + object(`"a":{"type":"string"}`, "a") + `,` + object(`"b":{"type":"string"}`, "b") + `]},{"oneOf":[` + object(`"c":{"type":"string"}`, "c") + `,` + object(`"d":{"type":"string"}`, "d") + `]}]}`, []string{`{"b":"b","c":"c"}`}},
	{"union in a branch", single(`{"oneOf":[{"type":"integer"},{"type":"object","properties":{"id":{"type":"string"}},"oneOf":[` + object(`"a":{"type":"string"}`, "a") + `,` + object(`"b":{"type":"boolean"}`, "b") + `]}]}`), []string{`{"x":{"id":"i","b":false}}`, `{"x":1}`}},
	{"several types", single(`{"type":["boolean","string","object"],"properties":{"a":{"type":"integer"}}}`), []string{`{"x":true}`, `{"x":"true"}`, `{"x":{"a":1}}`}},
	{"keys by pattern", `{"type":"object","patternProperties":{"^n_":{"type":"number"},"^(?!n_).+$":{"type":"boolean"}},"additionalProperties":false}`, []string{`{"n_a":1,"b":true}`}},
	{"unevaluated", `{"allOf":[` + object(`"a":{"type":"boolean"}`) + `],"if":{"required":["a"]},"then":` + object(`"b":{"type":"string"}`, "b") + `,"unevaluatedProperties":false}`, []string{`{"a":false,"b":"b"}`, `{}`}},
	{"chained conditions in rows", `{"type":"array","items":{"properties":{"a":{"type":"boolean"}},"required":["a"],"allOf":[
		{"if":{"properties":{"c":{"minimum":5}},"required":["c"]},"then":` + object(`"d":{"type":"string"}`, "d") + `},
		{"if":{"properties":{"a":{"const":true}},"required":["a"]},"then":{"properties":{"b":{"enum":["p","q"]}},"required":["b"],
			"if":{"properties":{"b":{"const":"p"}},"required":["b"]},"then":` + object(`"c":{"type":"integer"}`, "c") + `}}]}}`,
		[]string{`[{"a":true,"b":"p","c":7,"d":"d"},{"a":false},{"a":true,"b":"q"},{"a":true,"b":"p","c":1}]`}},
	{"condition on a nested field", `{"properties":{"to":` + object(`"land":{"enum":["us","de"]}`) + `},"if":{"properties":{"to":{"properties":{"land":{"const":"us"}},"required":["land"]}},"required":["to"]},
		"then":{"properties":{"to":` + object(`"state":{"type":"string"}`, "state") + `}}}`, []string{`{"to":{"land":"us","state":"NY"}}`, `{"to":{"land":"de"}}`}},
	{"condition on a list", `{"properties":{"x":{"type":"array","uniqueItems":true,"items":{"enum":["a","other"]}}},"if":{"properties":{"x":{"contains":{"const":"other"}}},"required":["x"]},"then":` + object(`"what":{"type":"string"}`, "what") + `}`, []string{`{"x":["a","other"],"what":"w"}`}},
	{"condition that types a field", `{"properties":{"as":{"enum":["n","s"]},"v":{}},"required":["as","v"],"if":{"properties":{"as":{"const":"n"}}},"then":{"properties":{"v":{"type":"number"}}},"else":{"properties":{"v":{"type":"array","items":{"type":"string"}}}}}`, []string{`{"as":"n","v":1}`, `{"as":"s","v":["1"]}`}},
	{"dependencies", `{"properties":{"a":{"type":"string"},"b":{"type":"string"}},"dependentRequired":{"a":["b"]},"dependentSchemas":{"b":` + object(`"c":{"type":"integer"}`, "c") + `}}`, []string{`{"a":"a","b":"b","c":1}`, `{}`}},
	{"long numbers", object(`"n":{"type":"integer"},"d":{"type":"number"}`), []string{`{"n":123456789012345678901234567890,"d":0.10000000000000000000001}`}},
}

func TestKindsOfSchema(t *testing.T) {
	for _, kind := range kinds {
		t.Run(kind.name, func(t *testing.T) {
			f := compile(t, kind.schema)
			for _, text := range kind.answers {
				answer := parse(t, text)
				if typed := roundTrip(t, f, answer); !typed.Equal(answer) {
					t.Errorf("filled in from empty, %s became %s", text, typed.JSON())
				}
			}
		})
	}
}
