package form

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sayso/render/jsontree"
	"sayso/render/locale"
)

func compiledForReading(t *testing.T, schema string) (*Form, Env) {
	t.Helper()
	f, err := Compile([]byte(schema))
	if err != nil {
		t.Fatal(err)
	}
	return f, Env{Locale: locale.NewSet().Pick("en"), Zone: time.UTC}
}

const payByCardOrBank = `{"properties":{"pay":{"oneOf":[
	{"title":"Card","properties":{"id":{"title":"Last digits","type":"string"},"kind":{"const":"card"}},"required":["kind"]},
	{"title":"Bank","properties":{"id":{"title":"Your login","description":"As on the site","type":"string"},"kind":{"const":"bank"}},"required":["kind"]}]}}}`

func TestNoBranchHidesItsWordsFromThePrompts(t *testing.T) {
	for schema, words := range map[string][]string{
		`{"properties":{"cost":{"properties":{"sum":{"type":"number","default":5,"x-sayso":{"currency":"EUR"}},"why":{"type":"string"}},"required":["why"]}}}`: {"5 EUR"},
		payByCardOrBank: {"Card", "Bank", "Last digits", "Your login", "As on the site"},
		`{"title":"Heading","description":"Lead","properties":{"note":{"const":null,"title":"Note","description":"Call us"}}}`:                   {"Heading", "Lead", "Call us"},
		`{"properties":{"rows":{"type":"array","items":{"properties":{"a":{"title":"In a row","type":"string","default":"x"}}}}}}`:               {"In a row"},
		`{"properties":{"a":{"type":"string","default":"Starts so"},"b":{"oneOf":[{"const":1,"title":"One","description":"Why"},{"const":2}]}}}`: {"Starts so", "One", "Why"},
		`{"properties":{"name":{"title":"Name","type":"string"},"child":{"$ref":"#"}}}`:                                                          {"Name", "Child"},
	} {
		f, env := compiledForReading(t, schema)
		prompts, cut := f.Prompts(env, 10_000)
		for _, word := range words {
			if listed := fmt.Sprint(prompts); cut || !strings.Contains(listed, word) {
				t.Errorf("no %q in %s", word, listed)
			}
		}
	}
}

func TestACellHasWhatNoMemberHas(t *testing.T) {
	for _, c := range []struct{ schema, answer, want string }{
		{`{"type":"array","items":{"oneOf":[{"const":"a","title":"Apple"},{"const":"b","title":"Pear"}]},"uniqueItems":true}`, `["a","b"]`, "Apple\nPear"},
		{`{"properties":{"a":{"type":"string"}},"additionalProperties":{"type":"number"}}`, `{"a":"own column","tea":2}`, "tea: 2"},
		{`{"type":"array","items":{"properties":{"n":{"type":"number"},"ok":{"type":"boolean"}}}}`, `[{"n":1,"ok":true},{"n":2}]`, "N: 1, Ok: Yes\nN: 2"},
		{`{"anyOf":[{"type":"number"},{"type":"array","items":{"type":"string"}}]}`, `["x","y"]`, "x\ny"},
		{`{"type":"string","format":"date"}`, `"2027-03-02"`, "2 March 2027"},
	} {
		f, env := compiledForReading(t, `{"properties":{"v":`+c.schema+`}}`)
		got := f.Review(env, jsontree.Stored(`{"v":`+c.answer+`}`)).TextOf(f.Questions(env).Member("v"), "/v")
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.answer, got, c.want)
		}
	}
}
