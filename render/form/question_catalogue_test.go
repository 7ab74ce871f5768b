package form_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sayso/render/form"
	"sayso/render/jsontree"
)

// unasked returns the parts of an answer that no question accounts for, and that an export would lose.
func unasked(q *form.Question, v *jsontree.Value) (lost []string) {
	if !q.Whole && !v.Is(jsontree.Object) && !v.Is(jsontree.Null) {
		return []string{string(v.JSON())}
	}
	for _, m := range v.Members() {
		if below := q.Member(m.Key); below != nil {
			lost = append(lost, unasked(below, m.Value)...)
		} else if !q.Whole {
			lost = append(lost, m.Key)
		}
	}
	return lost
}

func TestEveryValueHasAQuestion(t *testing.T) {
	check(t, func(rt *rapid.T) {
		s, t := drawSample(rt, 3), failing{t, rt}
		answer := parse(t, s.value(rt))
		if lost := unasked(compile(t, s.schema).Questions(newEnv(t)), answer); lost != nil {
			rt.Fatalf("%q of %s has none in %s", lost, answer.JSON(), s.schema)
		}
	})
}

func TestQuestionsEndWhereReferencesMultiply(t *testing.T) {
	levels := []string{`"d30":{"type":"string"}`}
	for i := range 30 {
		levels = append(levels, fmt.Sprintf(`"d%d":{"type":"array","prefixItems":[{"type":"array","items":{"$ref":"#/$defs/d%d"}}],"items":{"$ref":"#/$defs/d%[2]d"}}`, i, i+1))
	}
	f := compile(t, `{"properties":{"deep":{"type":"array","items":{"oneOf":[{"type":"string"},{"$ref":"#/$defs/d0"}]}},"last":{"enum":[1,2]}},"$defs":{`+strings.Join(levels, ",")+`}}`)
	if members := f.Questions(newEnv(t)).Members; len(members) != 2 || slices.ContainsFunc(members, func(q *form.Question) bool { return !q.Whole }) {
		t.Errorf("got %+v", members)
	}
}
