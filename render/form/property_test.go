package form_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// sample is a schema, and a way to draw values that it accepts. The values are
// those that a person can mean: nothing optional is blank.
type sample struct {
	schema string
	value  func(*rapid.T) string
}

func quoted(text string) string {
	out, _ := json.Marshal(text) // a string always encodes
	return string(out)
}

func oneOf(values ...string) func(*rapid.T) string {
	return func(t *rapid.T) string { return rapid.SampledFrom(values).Draw(t, "value") }
}

func matching(pattern string, wrap func(string) string) func(*rapid.T) string {
	texts := rapid.StringMatching(pattern)
	return func(t *rapid.T) string { return wrap(texts.Draw(t, "value")) }
}

func moment(layout string) func(*rapid.T) string {
	return func(t *rapid.T) string {
		return quoted(time.Unix(rapid.Int64Range(0, 4e9).Draw(t, "time"), 0).UTC().Format(layout))
	}
}

var leaves = []sample{
	{`{"type":"string"}`, matching(`[!-~ä語🐙]([ -~ä語🐙]{0,8}[!-~])?`, quoted)},
	{`{"type":"string","x-sayso":{"widget":"textarea"}}`, matching(`[a-z<]+\n\n?[a-z&]+`, quoted)},
	{`{"type":"string","pattern":"^(?=.*\\d)[a-z\\d]+$"}`, matching(`[a-z]{0,3}0\d{0,4}`, quoted)},
	{`{"type":"string","format":"date"}`, moment(time.DateOnly)},
	{`{"type":"string","format":"date-time"}`, moment(time.RFC3339)},
	{`{"type":"string","format":"email"}`, matching(`[a-z]{1,5}@[a-z]{1,5}\.org`, quoted)},
	{`{"type":"integer"}`, matching(`0|-?[1-9]\d{0,24}`, strings.Clone)},
	{`{"type":"number"}`, matching(`-?[1-9]\d{0,4}\.\d{1,4}`, strings.Clone)},
	{`{"type":"integer","minimum":1,"maximum":5}`, oneOf("1", "3", "5")},
	{`{"type":"boolean"}`, oneOf("true", "false")},
	{`{"enum":[1,"1",false,[1],{"a":1}]}`, oneOf(`1`, `"1"`, `false`, `[1]`, `{"a":1}`)},
	{`{"type":"array","uniqueItems":true,"items":{"enum":["a","b","c"]}}`, oneOf(`["a"]`, `["b","c"]`)},
	{`{"anyOf":[{"const":"none"},{"type":"integer"},{"type":"boolean"}]}`, oneOf(`"none"`, `7`, `true`)},
}

var keys = rapid.SampledFrom([]string{"a", "b", "name", "a.b", "a/b", "~", "x y", "0", "é", "type", "f_a", "%41"})

func drawSample(t *rapid.T, depth int) sample {
	if depth == 0 || rapid.IntRange(0, 3).Draw(t, "leaf") == 0 {
		return rapid.SampledFrom(leaves).Draw(t, "leaf")
	}
	shapes := []func(*rapid.T, int) sample{drawObject, drawList, drawTuple, drawMap, drawUnion, drawConditional, drawMerged}
	return shapes[rapid.IntRange(0, len(shapes)-1).Draw(t, "shape")](t, depth-1)
}

// drawMembers returns an object's keywords, and its values' members, without their braces.
func drawMembers(t *rapid.T, depth int, prefix string) sample {
	var properties, required []string
	var members []func(*rapid.T) string
	for i, key := range rapid.SliceOfNDistinct(keys, 1, 3, rapid.ID).Draw(t, "keys") {
		key, s := quoted(prefix+key), drawSample(t, depth)
		// The first always has a value, so that the object is never blank.
		need := rapid.SampledFrom([]string{"required", "optional", "nullable"}).Draw(t, "need")
		if need != "optional" {
			required = append(required, key)
		}
		if need == "nullable" {
			s.schema = `{"anyOf":[` + s.schema + `,{"type":"null"}]}`
		}
		properties = append(properties, key+":"+s.schema)
		members = append(members, func(t *rapid.T) string {
			switch {
			case i == 0 || need == "required" || rapid.Bool().Draw(t, "given"):
				return key + ":" + s.value(t)
			case need == "nullable":
				return key + ":null"
			}
			return ""
		})
	}
	schema := fmt.Sprintf(`"properties":{%s},"required":[%s]`, strings.Join(properties, ","), strings.Join(required, ","))
	return sample{schema, func(t *rapid.T) string { return drawEach(t, members...) }}
}

func drawEach(t *rapid.T, values ...func(*rapid.T) string) string {
	var texts []string
	for _, value := range values {
		if text := value(t); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, ",")
}

func drawObject(t *rapid.T, depth int) sample {
	m := drawMembers(t, depth, "")
	return sample{`{"type":"object",` + m.schema + `}`, func(t *rapid.T) string { return "{" + m.value(t) + "}" }}
}

func drawMerged(t *rapid.T, depth int) sample {
	a, b := drawMembers(t, depth, "a"), drawMembers(t, depth, "b")
	return sample{`{"type":"object","allOf":[{` + a.schema + `},{` + b.schema + `}]}`, func(t *rapid.T) string { return "{" + drawEach(t, a.value, b.value) + "}" }}
}

func drawList(t *rapid.T, depth int) sample {
	item := drawSample(t, depth)
	for strings.HasPrefix(item.schema, `{"enum"`) { // boxes to tick keep no order
		item = drawSample(t, depth)
	}
	return sample{`{"type":"array","items":` + item.schema + `}`, func(t *rapid.T) string {
		return "[" + drawEach(t, slices.Repeat([]func(*rapid.T) string{item.value}, rapid.IntRange(1, 3).Draw(t, "rows"))...) + "]"
	}}
}

func drawTuple(t *rapid.T, depth int) sample {
	a, b := drawSample(t, depth), drawSample(t, depth)
	return sample{`{"type":"array","prefixItems":[` + a.schema + `,` + b.schema + `],"minItems":2,"items":false}`, func(t *rapid.T) string { return "[" + drawEach(t, a.value, b.value) + "]" }}
}

func drawMap(t *rapid.T, depth int) sample {
	s := drawSample(t, depth)
	return sample{`{"type":"object","additionalProperties":` + s.schema + `}`, func(t *rapid.T) string {
		var members []string
		for _, key := range rapid.SliceOfNDistinct(keys, 1, 2, rapid.ID).Draw(t, "keys") {
			members = append(members, quoted(key)+":"+s.value(t))
		}
		return "{" + strings.Join(members, ",") + "}"
	}}
}

// tagged draws objects with the members of a where "k" is 0, and those of b where it is 1.
func tagged(a, b sample) func(*rapid.T) string {
	return func(t *rapid.T) string {
		k := rapid.IntRange(0, 1).Draw(t, "k")
		return fmt.Sprintf(`{"k":%d,%s}`, k, []sample{a, b}[k].value(t))
	}
}

func drawUnion(t *rapid.T, depth int) sample {
	a, b := drawMembers(t, depth, ""), drawMembers(t, depth, "")
	beside := rapid.SampledFrom([]string{``, `"type":"object",`, `"type":"object","properties":{"k":{"enum":[0,1]}},`}).Draw(t, "beside")
	const branch = `{"type":"object","allOf":[{"properties":{"k":{"const":%d}},"required":["k"]},{%s}]}`
	return sample{fmt.Sprintf(`{%s"oneOf":[`+branch+`,`+branch+`]}`, beside, 0, a.schema, 1, b.schema), tagged(a, b)}
}

func drawConditional(t *rapid.T, depth int) sample {
	a, b := drawMembers(t, depth, ""), drawMembers(t, depth, "")
	const schema = `{"type":"object","properties":{"k":{"enum":[0,1]}},"required":["k"],"if":{"properties":{"k":{"const":0}}},"then":{%s},"else":{%s}}`
	return sample{fmt.Sprintf(schema, a.schema, b.schema), tagged(a, b)}
}

// failing lets the helpers report to rapid, which then shrinks the case.
type failing struct {
	testing.TB
	t *rapid.T
}

func (f failing) Fatal(args ...any)                 { f.t.Fatal(args...) }
func (f failing) Fatalf(format string, args ...any) { f.t.Fatalf(format, args...) }

// check runs a property with a fixed seed. -rapid.seed and -rapid.checks try others.
func check(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == seed.DefValue {
		_ = seed.Value.Set("1") // a number is always taken
	}
	rapid.Check(t, property)
}

func TestAnyValueSurvivesThePage(t *testing.T) {
	check(t, func(rt *rapid.T) {
		s, t := drawSample(rt, 3), failing{t, rt}
		answer := parse(t, s.value(rt))
		rt.Logf("schema %s\nanswer %s", s.schema, answer.JSON())
		tag := rapid.SampledFrom([]string{"en", "de", "fr", "ja"}).Draw(rt, "language")
		if typed := roundTrip(t, compile(t, s.schema), answer, language(tag)); !typed.Equal(answer) {
			rt.Fatalf("filled in from empty, it became %s", typed.JSON())
		}
	})
}

var complications = rapid.SampledFrom([]string{
	`"default":"a",`, `"default":true,`, `"default":3,`, `"default":{},`, `"default":{"k":1},`, `"default":["a"],`, `"default":null,`,
	`"readOnly":true,`, `"readOnly":true,"default":"a",`, `"minProperties":2,`, `"maxLength":1,`, `"maxItems":1,`, `"not":{"type":"object","required":["a"]},`,
})

// complicate adds keywords to some of a schema's subschemas.
func complicate(t *rapid.T, schema string) string {
	pieces := strings.Split(schema, `{"type":"`)
	for i := range len(pieces) - 1 {
		pieces[i] += "{"
		if rapid.IntRange(0, 2).Draw(t, "complicate") == 2 {
			pieces[i] += complications.Draw(t, "keywords")
		}
	}
	return strings.Join(pieces, `"type":"`)
}

func TestWhateverThePageSendsIsValid(t *testing.T) {
	check(t, func(rt *rapid.T) {
		s, t := drawSample(rt, 2), failing{t, rt}
		schema := complicate(rt, s.schema)
		f, env := compile(t, schema), newEnv(t, prefill(s.value(rt)))
		if faults, _ := f.CheckPrefill(env); faults != nil || rapid.Bool().Draw(rt, "empty") {
			env.Prefill = nil
		}
		rt.Logf("schema %s\nprefill %s", schema, env.Prefill.JSON())
		v := openForm(t, f, env)
		for range rapid.IntRange(1, 8).Draw(rt, "moves") {
			typed := rapid.SampledFrom([]string{"", "a", "1", "2027-01-02"}).Draw(rt, "typed")
			v.keepsThePromise(v.play(rapid.IntRange(0, 60).Draw(rt, "move"), typed))
		}
	})
}
