package schema_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// realMetaSchema returns a copy of draft 2019-09's meta-schema that is switched on.
// Its references are recursive, so they lead to the copy, and it checks subschemas too.
func realMetaSchema(t testing.TB) *jsonschema.Schema {
	t.Helper()
	meta := *jsonschema.MustCompile(jsonschema.Draft2019.URL())
	meta.Always = nil
	return &meta
}

// checkNormalised fails if the meta-schema refuses what the compiler would be given. It reports whether that is anything.
func checkNormalised(t *testing.T, meta *jsonschema.Schema, source string, reading schema.Reading) bool {
	t.Helper()
	normal := schema.Normalised(source, reading)
	if normal == nil {
		return false
	}
	if err := meta.Validate(normal.Any()); err != nil {
		t.Fatalf("%s\nbecomes, under %+v,\n%s\n%v", source, reading, normal.JSON(), err)
	}
	return true
}

func TestOnlyTheCompilersMetaSchemaIsSwitchedOff(t *testing.T) {
	compile(t, `{}`)
	for _, source := range []string{
		`{"type":5}`, `{"properties":{"a":{"items":[{"minLength":-1}]}}}`, `{"definitions":{"a":{"not":{"required":["a","a"]}}}}`, `{"dependencies":{"a":{"allOf":[]}}}`,
	} {
		faulty := jsontree.Stored(source).Any()
		if err := jsonschema.MustCompile(jsonschema.Draft2019.URL()).Validate(faulty); err != nil {
			t.Errorf("the compiler still checks %s: %v", source, err)
		}
		if realMetaSchema(t).Validate(faulty) == nil {
			t.Errorf("the tests' meta-schema passes %s", source)
		}
	}
}

// oddValues suit some keywords, nearly suit others, and are wrong for the rest. SUB stands for a subschema.
var oddValues = []string{
	`null`, `true`, `false`, `0`, `-0`, `-1`, `2`, `2.0`, `1.5`, `1e-400`, `1e400`, `"3"`, `"-3"`, `"true"`, `""`, `"a"`, `"("`,
	`"string"`, `"NULL"`, `"any"`, `"date"`, `"2027-03-01"`, `"#"`, `"#/properties"`, `"#/properties/a"`, `"#/$defs/a"`, `"#/default"`, `"#/enum/0"`,
	`[]`, `[[]]`, `[null]`, `[1,1.0]`, `["a"]`, `["a","a"]`, `["a",1]`, `["string","String",null,"null"]`,
	`{}`, `{"a":"b"}`, `{"a":[]}`, `{"a":["b","b"]}`, `{"a":[1]}`, `{"a":null}`, `{"widget":"location"}`, `{"propertyName":"a"}`,
	`SUB`, `SUB`, `SUB`, `[SUB]`, `[SUB,SUB]`, `[SUB,1]`, `{"a":SUB}`, `{"a":SUB,"not":SUB}`, `{"(":SUB}`, `{"\\ %/~é":SUB,"latitude":SUB}`,
}

// oddSchema writes a schema of any keywords with any values.
func oddSchema(random *rand.Rand, names []string, depth int) string {
	if depth == 0 {
		return `{}`
	}
	var members []string
	for _, i := range random.Perm(len(names))[:1+random.IntN(4)] {
		value := oddValues[random.IntN(len(oddValues))]
		for strings.Contains(value, "SUB") {
			value = strings.Replace(value, "SUB", oddSchema(random, names, depth-1), 1)
		}
		members = append(members, fmt.Sprintf("%q:%s", names[i], value))
	}
	return braces(members)
}

// The compiler does not check what it is given, so the normaliser must leave nothing for the meta-schema to refuse.
func TestNormalisedSchemasMeetTheMetaSchema(t *testing.T) {
	meta := realMetaSchema(t)
	names := slices.Concat(schema.KeywordNames, []string{"ref", "extends", "min_items", "divisibleBy", "regexProperties", "contentSchema"})
	mended := 0
	check := func(source string) {
		checkNormalised(t, meta, source, schema.StoredReadings()[0])
		if checkNormalised(t, meta, source, schema.Reading{}) && meta.Validate(jsontree.Stored(source).Any()) != nil {
			mended++
		}
		issuesOf(schema.Compile([]byte(source), schema.StoredReadings()[0])) // it must not panic
	}
	for _, name := range names {
		for _, value := range oddValues {
			check(fmt.Sprintf("{%q:%s}", name, strings.ReplaceAll(value, "SUB", "{}")))
		}
	}
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // it must repeat
		// With few keywords to choose from, those that act on each other meet more often.
		few := []string{"properties", "$ref", "nullable"}
		for len(few) < 9 {
			if name := names[random.IntN(len(names))]; !slices.Contains(few, name) {
				few = append(few, name)
			}
		}
		check(oddSchema(random, few, 3))
	}
	if mended < 500 {
		t.Errorf("only %d schemas were accepted that the meta-schema refuses as they are written", mended)
	}
}
