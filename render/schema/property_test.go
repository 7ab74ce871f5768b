package schema_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/render/jsontree"
)

// spellings holds rules. The first of each is plain 2020-12, and the others say the same in another dialect
// or with a slip. SUB stands for a subschema, and REF for a reference to one. No two rules share a keyword.
var spellings = [][]string{
	{`"type":["integer","array","object"]`, `"type":["INTEGER","ARRAY","OBJECT"]`, `"type":["integer","integer","Array","object"]`},
	{`"exclusiveMinimum":1`, `"minimum":1,"exclusiveMinimum":true`},
	{`"maximum":2`, `"maximum":2,"exclusiveMaximum":false`},
	{`"multipleOf":2`, `"divisibleBy":2`, `"multiple_of":2`},
	{`"maxLength":1`, `"maxLength":"1"`, `"max_length":1`, `"maxlength":1.0`},
	{`"pattern":"^a"`},
	{`"format":"ipv4"`},
	{`"const":2`},
	{`"enum":[1,2,"a",[]]`, `"enum":[1,2,2,"a",[]]`},
	{`"minItems":1`, `"min_items":"1"`},
	{`"uniqueItems":true`, `"uniqueItems":"true"`},
	{`"prefixItems":[SUB],"items":{"const":1}`, `"items":[SUB],"additionalItems":{"const":1}`, `"prefixItems":[SUB],"additionalItems":{"const":1}`},
	{`"contains":SUB,"maxContains":1`},
	{`"properties":{"a":{"allOf":[SUB]}},"required":["a"]`, `"properties":{"a":{"allOf":[SUB],"required":true}}`, `"properties":{"a":SUB},"required":"a"`},
	{`"patternProperties":{"^b":{"type":["string","null"]}}`, `"patternProperties":{"^b":{"type":"string","nullable":true}}`},
	{`"propertyNames":{"const":"a"}`, `"property_names":{"const":"a"}`},
	{`"dependentRequired":{"a":["b"]},"dependentSchemas":{"b":SUB}`, `"dependencies":{"a":["b"],"b":SUB}`, `"dependencies":{"a":"b"},"dependentSchemas":{"b":SUB}`},
	{`"unevaluatedProperties":false`},
	{`"if":SUB,"then":{"const":1},"else":{"minimum":2}`},
	{`"not":SUB`},
	{`"allOf":[SUB]`, `"extends":SUB`},
	{`"anyOf":[SUB,{"type":"null"}]`, `"any_of":[SUB,{"type":"NULL"}]`, `"anyOf":[{"allOf":[SUB],"nullable":true}]`},
	{`"oneOf":[SUB,{"minimum":2}]`},
	{`"$ref":REF`, `"ref":REF`},
}

// idleSlips say nothing about what is valid.
var idleSlips = []string{
	`"examples":"12"`, `"title":7`, `"description":["a"]`, `"deprecated":"yes"`, `"id":5`, `"$id":"#/properties/a"`,
	`"minProperties":null`, `"nullable":false`, `"maxLenght":0`, `"$comment":{}`, `"$recursiveAnchor":"no"`,
}

// twins writes one schema twice: plainly, and in a mix of dialects.
type twins struct {
	*rand.Rand
	plainDefs, mixedDefs []string
}

func (w *twins) pick(from []string) string { return from[w.IntN(len(from))] }

func (w *twins) members(depth int) (plain, mixed []string) {
	hasType := false
	for _, i := range w.Perm(len(spellings))[:1+w.IntN(3)] {
		rule := spellings[i]
		isType, isRef := i == 0, strings.Contains(rule[0], "REF")
		if (isType || isRef) && hasType || depth == 0 && (isRef || strings.Contains(rule[0], "SUB")) {
			continue // a type that contradicts its $ref is meant to differ
		}
		hasType = hasType || isType || isRef
		var plainSub, mixedSub string
		if depth > 0 {
			p, m := w.members(depth - 1)
			plainSub, mixedSub = braces(p), braces(m)
		}
		ref := fmt.Sprintf(`"#/$defs/d%d"`, len(w.plainDefs))
		if isRef {
			name := fmt.Sprintf(`"d%d":`, len(w.plainDefs))
			w.plainDefs, w.mixedDefs = append(w.plainDefs, name+plainSub), append(w.mixedDefs, name+mixedSub)
		}
		plain = append(plain, strings.NewReplacer("SUB", plainSub, "REF", ref).Replace(rule[0]))
		mixed = append(mixed, strings.NewReplacer("SUB", mixedSub, "REF", ref).Replace(w.pick(rule)))
	}
	if w.IntN(2) == 0 {
		mixed = append(mixed, w.pick(idleSlips))
	}
	return plain, mixed
}

func braces(members []string) string { return "{" + strings.Join(members, ",") + "}" }

func (w *twins) value(depth int) string {
	if depth == 0 || w.IntN(3) == 0 {
		return w.pick([]string{`null`, `true`, `1`, `2`, `3`, `1.5`, `"a"`, `"ab"`, `"b"`, `"127.0.0.1"`, `[]`, `{}`})
	}
	shape := w.pick([]string{`[%s]`, `[%s,1]`, `[%s,%s]`, `{"a":%s}`, `{"b":%s}`, `{"a":%s,"b":%s}`})
	for strings.Contains(shape, "%s") {
		shape = strings.Replace(shape, "%s", w.value(depth-1), 1)
	}
	return shape
}

// The judge is the validator alone, given the plain schema as 2020-12.
func TestNoSlipOrDraftChangesWhatIsValid(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range uint64(600) {
		w := &twins{Rand: rand.New(rand.NewPCG(seed, 0))} //nolint:gosec // it must repeat
		plain, mixed := w.members(2)
		plain = append(plain, draft2020, `"$defs":`+braces(w.plainDefs))
		mixed = append(mixed, w.pick([]string{`"x-none":1`, draft3, draft4, draft6, draft7, draft2019, draft2020}), `"$defs":`+braces(w.mixedDefs))

		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat = true
		if err := compiler.AddResource("mem://test/plain", strings.NewReader(braces(plain))); err != nil {
			t.Fatal(err)
		}
		judge, g := compiler.MustCompile("mem://test/plain"), compile(t, braces(mixed))
		for range 40 {
			value := jsontree.Stored(w.value(2))
			want := judge.Validate(value.Any()) == nil
			verdicts[want]++
			if accepts(g, value) != want {
				t.Fatalf("seed %d: for %s, valid is %t under\n%s\nand %t under\n%s", seed, value.JSON(), want, braces(plain), !want, braces(mixed))
			}
		}
	}
	if min(verdicts[true], verdicts[false]) < 4000 {
		t.Errorf("the verdicts are too one-sided to show much: %v", verdicts)
	}
}
