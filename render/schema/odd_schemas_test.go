package schema_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"sayso/render/schema"
)

// oddValues suit some keywords, nearly suit others, and are wrong for the rest. SUB stands for a subschema.
var oddValues = []string{
	`null`, `true`, `false`, `0`, `-0`, `-1`, `2`, `2.0`, `1.5`, `1e-400`, `1e400`, `"3"`, `"-3"`, `"true"`, `""`, `"a"`, `"("`,
	`"string"`, `"NULL"`, `"any"`, `"date"`, `"2027-03-01"`, `"#"`, `"#/properties"`, `"#/properties/a"`, `"#/$defs/a"`, `"#/default"`, `"#/enum/0"`,
	`[]`, `[[]]`, `[null]`, `[1,1.0]`, `["a"]`, `["a","a"]`, `["a",1]`, `["string","String",null,"null"]`,
	`{}`, `{"a":"b"}`, `{"a":[]}`, `{"a":["b","b"]}`, `{"a":[1]}`, `{"a":null}`, `{"widget":"location"}`, `{"propertyName":"a"}`,
	`SUB`, `SUB`, `SUB`, `[SUB]`, `[SUB,SUB]`, `[SUB,1]`, `{"a":SUB}`, `{"a":SUB,"not":SUB}`, `{"(":SUB}`, `{"\\ %/~é":SUB,"latitude":SUB}`,
}

// oddSchemas yields each keyword with each odd value, and then seeded mixtures of them.
func oddSchemas(yield func(string) bool) {
	names := slices.Concat(schema.KeywordNames, []string{"ref", "extends", "min_items", "divisibleBy", "regexProperties", "contentSchema"})
	for _, name := range names {
		for _, value := range oddValues {
			if !yield(fmt.Sprintf("{%q:%s}", name, strings.ReplaceAll(value, "SUB", `{"type":"NULL"}`))) {
				return
			}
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
		if !yield(oddSchema(random, few, 3)) {
			return
		}
	}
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
