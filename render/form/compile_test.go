package form_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"sayso/render/form"
)

// chain returns a schema with levels definitions, each of which is level with NEXT for the one after it.
// The last is a string.
func chain(levels int, level string) string {
	var defs strings.Builder
	for i := range levels {
		fmt.Fprintf(&defs, `"d%d":%s,`, i, strings.ReplaceAll(level, "NEXT", fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)))
	}
	return fmt.Sprintf(`{"$ref":"#/$defs/d0","$defs":{%s"d%d":%s}}`, defs.String(), levels, text)
}

// sharing returns the properties of a form whose 2,000 fields all have one schema.
func sharing(field string) string {
	var properties []string
	for i := range 2000 {
		properties = append(properties, fmt.Sprintf(`"f%d":%s`, i, field))
	}
	return `"properties":{` + strings.Join(properties, ",") + `}`
}

func TestRefusedSchemas(t *testing.T) {
	tooWide, _ := wideForm(usualFields, 2001)
	for _, c := range []struct{ name, schema, pointer, advice string }{
		{"not JSON", `{"type":`, "/type", "not valid JSON"},
		{"not a schema", `[]`, "", "A schema is a JSON object"},
		{"duplicate key", `{"properties":{"a":{},"a":{}}}`, "/properties/a", "duplicate"},
		{"unknown type", single(`{"type":"date"}`), "/properties/x/type", "a string with a format"},
		{"required as a word", single(`{"required":"yes"}`), "/properties/x/required", "in their parent"},
		{"limit as text", single(`{"maximum":"5"}`), "/properties/x/maximum", "without quotes: 5"},
		{"unknown draft", `{"$schema":"https://example.com/mine"}`, "/$schema", "Name a draft"},
		{"bad pattern", single(`{"pattern":"("}`), "/properties/x/pattern", "regular expression"},
		{"remote reference", single(`{"$ref":"https://example.com/a.json"}`), "/properties/x/$ref", "fetches no schemas"},
		{"relative reference", single(`{"$ref":"other.json#/a"}`), "/properties/x/$ref", "fetches no schemas"},
		{"reference to a draft", single(`{"$ref":"http://json-schema.org/draft-07/schema#"}`), "/properties/x/$ref", "fetches no schemas"},
		{"dangling reference", single(`{"$ref":"#/$defs/No"}`), "/properties/x/$ref", "Nothing in the schema"},
		{"loop", `{"$ref":"#"}`, "", "endless loop"},
		{"loop through a union", single(`{"anyOf":[{"type":"string"},{"$ref":"#/properties/x"}]}`), "*", "endless loop"},
		{"requires itself", single(`{"$ref":"#"}`), "/properties/x", "requires itself"},
		{"no value", single(`{"allOf":[{"type":"string"},{"type":"number"}]}`), "/properties/x", "allows no value"},
		{"no branch", single(`{"type":"string","oneOf":[{"type":"number"},{"type":"boolean"}]}`), "/properties/x", "allows no value"},
		{"huge number", single(`{"maximum":1e999999999}`), "/properties/x/maximum", "out of range"},
		{"too deep", strings.Repeat(`{"not":`, 65) + `{}` + strings.Repeat(`}`, 65), strings.Repeat("/not", 64), "64 levels"},
		{"too long", `{"title":"` + strings.Repeat("x", 256_000) + `"}`, "", "256 KB"},
		{"too many fields", tooWide, "", "2000 fields"},
		{"doubling unions", chain(40, `{"anyOf":[NEXT,NEXT]}`), "*", "Flatten"},
		{"doubling objects", chain(40, object(`"a":NEXT,"b":NEXT`)), "", "2000 fields"},
		{"multiplying rows", chain(6, `{"type":"array","minItems":200,"items":{"type":"array","minItems":1,"prefixItems":[NEXT]}}`), "", "2000 fields"},
		{"doubling unions in every field", strings.Replace(chain(11, `{"anyOf":[NEXT,NEXT]}`), `"$ref":"#/$defs/d0"`, sharing(`{"$ref":"#/$defs/d0"}`), 1), "", "too long"},
		{"long text in every field", `{` + sharing(`{"$ref":"#/$defs/t"}`) + `,"$defs":{"t":{"description":"` + strings.Repeat("x", 100_000) + `"}}}`, "", "16 MB"},
		{"more rows than a list can have", single(`{"type":"array","minItems":201,"items":` + text + `}`), "/properties/x", "200"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := form.Compile([]byte(c.schema))
			refusal, ok := errors.AsType[*form.SchemaError](err)
			if !ok {
				t.Fatalf("got %v", err)
			}
			if got := refusal.Issues[0]; got.Pointer != c.pointer && c.pointer != "*" || !strings.Contains(got.Detail, c.advice) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestLargestFormsCompile(t *testing.T) {
	for _, kinds := range [][][2]string{usualFields, nullableFields} {
		schema, answer := wideForm(kinds, 2000)
		open(t, schema, prefill(answer)).sends(answer)
	}
	open(t, `{`+sharing(`{"$ref":"#word"}`)+`,"$defs":{"a b":{"$anchor":"word","type":"string"}}}`, prefill(`{"f7":"w"}`)).sends(`{"f7":"w"}`)
}

func TestSlowPatternIsCutShort(t *testing.T) {
	for _, rule := range []string{`"pattern":"^(?=(a+)+$)"`, `"not":{"pattern":"^(?=(a+)+$)"}`} {
		v := open(t, single(`{"type":"string",`+rule+`}`))
		v.Fill("X", strings.Repeat("a", 80)+"!")
		if answer := v.send(); answer != nil {
			t.Errorf("%s: an unchecked answer was taken", rule)
		}
	}
}

func TestAnswerThatTakesExponentialTimeIsCutShort(t *testing.T) {
	f := compile(t, `{"anyOf":[{"type":"array","items":{"$ref":"#"}},{"type":"array","maxItems":5,"items":{"$ref":"#"}}]}`)
	_, faults := f.Check(newEnv(t), parse(t, strings.Repeat("[", 50)+strings.Repeat("]", 50)))
	if got := faultTexts(faults); len(got) != 1 || !strings.Contains(got[0], "takes too long") {
		t.Errorf("got %q", got)
	}
	if _, faults := f.Check(newEnv(t), parse(t, `[[]]`)); faults != nil {
		t.Errorf("the next answer is refused: %+v", faults)
	}
}

func TestWarnings(t *testing.T) {
	for schema, want := range map[string]string{
		single(`{"description":"anything"}`):                                     "/properties/x: This has no type or shape",
		`{"properties":{"a":{"type":"string"}},"dependentRequired":{"a":["b"]}}`: ": Some values in this have no type",
		single(`{"type":"array"}`):                                               "/properties/x: Some values in this have no type",
		single(`{"type":"object"}`):                                              "/properties/x: Some values in this have no type",
		single(`{"type":"integer","default":"1"}`):                               "/properties/x: The default is not valid",
		`{"properties":{"a":{"type":"boolean"}},"if":{"required":["a"]},"then":` + object(`"b":{}`) + `}`: "/then/properties/b: This has no type",
		`{"oneOf":[` + object(`"b":`+hinted(text, "rank"), "b") + `,` + object(`"c":`+text, "c") + `]}`:   "/oneOf/0/properties/b: The widget",
	} {
		w := compile(t, schema).Warnings()
		if len(w) != 1 || !strings.HasPrefix(w[0].Pointer+": "+w[0].Detail, want) {
			t.Errorf("%s: got %v", schema, w)
		}
	}
}

func TestLabels(t *testing.T) {
	v := open(t, `{"properties":{"shipTo":`+text+`,"vat_id":`+text+`,"homeURL":`+text+`,"address2":`+text+`,"n":{"type":"string","title":"Your name"},
		"billing":{"$ref":"#/$defs/Place"}},"$defs":{"Place":{"title":"Place","type":"string"}}}`)
	v.shows("Ship to", "Vat id", "Home URL", "Address 2", "Your name", "Billing", "-Place")
}

func TestCacheCompilesOnceAndIsBounded(t *testing.T) {
	cache := form.NewCache()
	first, _ := cache.Compile(text)
	if again, _ := cache.Compile(text); first == nil || again != first {
		t.Error("the same source was compiled twice")
	}
	for i := range 6 {
		if _, err := cache.Compile(fmt.Sprintf(`{"title":"%0200000d"}`, i)); err != nil {
			t.Fatal(err)
		}
	}
	if again, _ := cache.Compile(text); again == first {
		t.Error("nothing was evicted")
	}
}

func TestFormServesSeveralPeopleAtOnce(t *testing.T) {
	f := compile(t, single(delivery))
	var people sync.WaitGroup
	for i := range 8 {
		answer := fmt.Sprintf(`{"x":{"boxes":%d,"floor":1}}`, i)
		v := openForm(t, f, newEnv(t, prefill(answer)))
		post := v.Submit()
		people.Go(func() {
			if got, _ := f.Read(v.env, post); got == nil || string(got.Data.JSON()) != answer {
				t.Errorf("got %+v, want %s", got, answer)
			}
		})
	}
	people.Wait()
}
