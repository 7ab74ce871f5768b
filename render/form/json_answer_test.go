package form_test

import (
	"slices"
	"strings"
	"testing"

	"sayso/render/form"
)

func TestCheckTakesAnAnswerExactly(t *testing.T) {
	f := compile(t, object(`"a":`+text+`,"b":`+number+`,"c":{"type":["string","null"]},"d":{"type":"string","default":"d"},"e":{"type":"object"}`, "a"))
	const data = `{"c":null,"b":1.50e2,"a":"","e":{"any":[" x "]}}`
	if answer, faults := f.Check(newEnv(t), parse(t, data)); answer == nil || string(answer.Data.JSON()) != data {
		t.Errorf("got %+v, %+v", answer, faults)
	}
}

func TestCheckFaults(t *testing.T) {
	pet := `{"oneOf":[` + object(`"is":{"const":"cat"},"lives":`+integer, "is") + `,` + object(`"is":{"const":"dog"}`, "is") + `]}`
	for _, c := range []struct {
		schema, data string
		want         []string
	}{
		{object(`"a":`+text+`,"b/c":`+integer+`,"d":`+text, "d"), `{"a":null,"b/c":"1"}`, []string{"/a: Enter text", "/b~1c: Enter a whole number", "/d: Fill in this field"}},
		{object(`"a":` + text), `[]`, []string{": Enter a group of named values"}},
		{object(`"a":` + text), `null`, []string{": Enter a group of named values"}},
		{object(`"a":` + text), `{"b":1}`, []string{"/b: unknown"}},
		{`{"properties":{"a":{}},"additionalProperties":false}`, `{"b":1}`, []string{"/b: unknown"}},
		{`{"properties":{"a":{}},"unevaluatedProperties":false}`, `{"b":1}`, []string{"/b: unknown"}},
		{`{"properties":{"a":{}},"additionalProperties":true}`, `{"b":1}`, nil},
		{`{"patternProperties":{"^a":{}},"additionalProperties":false}`, `{"b":1}`, []string{"/b: unknown"}},
		{`{"additionalProperties":` + integer + `}`, `{"":"1","b":true}`, []string{"/: Enter a whole number", "/b: Enter a whole number"}},
		{listOf(object(`"a":` + text)), `[{},{"a":"","z":1}]`, []string{"/1/z: unknown"}},
		{listOf(object(`"a":` + text)), `[{},null]`, []string{"/1: Enter a group of named values"}},
		{listOf(integer), `[` + strings.Repeat("1,", 200) + `1]`, []string{": Keep at most 200 items"}},
		{`{"prefixItems":[{}],"items":false}`, `[1,2]`, []string{": Keep at most 1 item"}},
		{single(`{"type":"array","uniqueItems":true,"items":{"enum":["a","b"]}}`), `{"x":["a","z"]}`, []string{"/x/1: Choose from the options given"}},
		{single(format("date-time")), `{"x":"2027-01-01T10:00"}`, []string{"/x: Enter a real date and a time"}},
		{single(pet), `{"x":{"is":"cat","lives":"9"}}`, []string{"/x/lives: Enter a whole number"}},
		{single(pet), `{"x":{"is":"dog","lives":9}}`, []string{"/x/lives: unknown"}},
		{single(pet), `{"x":{"is":"eel"}}`, []string{"/x: Choose an option"}},
		{single(pet), `{"x":{"lives":9}}`, []string{"/x/is: Fill in this field"}},
		{single(pet), `{}`, []string{"/x: Fill in this field"}},
		{`{"anyOf":[` + listOf(text) + `,{"properties":{"a":{}}}]}`, `"no object, so valid"`, nil},
		{`{"anyOf":[` + object(`"a":`+text, "a") + `,` + object(`"b":`+text, "b") + `]}`, `{"a":"1","b":"2"}`, nil},
		{text, `"` + strings.Repeat("x", form.MaxAnswerBytes) + `"`, []string{": Shorten your answer: it can have up to 1 MB"}},
		{text, `"` + strings.Repeat(`\u0001`, form.MaxAnswerBytes/6+1) + `"`, []string{": Shorten your answer: it can have up to 1 MB"}},
	} {
		answer, faults := compile(t, c.schema).Check(newEnv(t), parse(t, c.data))
		if got := faultTexts(faults); !slices.Equal(got, c.want) || (answer == nil) != (c.want != nil) {
			t.Errorf("%s with %.60s:\n got %q\nwant %q", c.schema, c.data, got, c.want)
		}
	}
}

var order = object(`"id":{"type":"string","readOnly":true},"lines":` +
	listOf(object(`"sku":{"type":"string","readOnly":true},"price":{"type":"number","readOnly":true},"count":`+integer)))

const ordered = `{"id":"o1","lines":[{"sku":"a","price":1,"count":1},{"sku":"b","price":9,"count":1}]}`

func TestReadOnlyIgnoresWhatThePagePosts(t *testing.T) {
	v := open(t, order, prefill(ordered))
	v.Fill("Id", "o2").Fill("Price", "0").Fill("Count", "5")
	v.press("Move down (Item 1)")
	v.sends(`{"id":"o1","lines":[{"sku":"b","price":9,"count":1},{"sku":"a","price":1,"count":5}]}`)
}

func TestReadOnlyInJSON(t *testing.T) {
	const changed = ": Leave this as it was given: it cannot be changed"
	f := compile(t, order)
	for data, want := range map[string]string{
		`{"id":"o2"}`:                         "/id" + changed,
		`{"lines":[{"sku":"a","price":9}]}`:   "/lines/0/price" + changed,
		`{"lines":[{"sku":"b","price":9.0}]}`: `{"lines":[{"sku":"b","price":9.0}],"id":"o1"}`,
		`{"id":"o1","lines":[{"sku":"b"}]}`:   `{"id":"o1","lines":[{"sku":"b","price":9}]}`,
	} {
		answer, faults := f.Check(newEnv(t, prefill(ordered)), parse(t, data))
		got := strings.Join(faultTexts(faults), "\n")
		if answer != nil {
			got = string(answer.Data.JSON())
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", data, got, want)
		}
	}
}

func TestReadOnlyWithoutAValue(t *testing.T) {
	v := open(t, object(`"a":{"type":"string","readOnly":true},"b":{"type":"string","readOnly":true}`, "b"))
	v.shows("-A")
	v.Fill("B", "nobody else gives it")
	v.sends(`{"b":"nobody else gives it"}`)
}

func TestReadOnlyOnABranchLocksNothing(t *testing.T) {
	f := compile(t, `{"oneOf":[`+integer+`,{"type":"boolean","readOnly":true}]}`)
	if _, faults := f.Check(newEnv(t, prefill(`1`)), parse(t, `true`)); faults != nil {
		t.Errorf("the page would send this, but as JSON it gives %q", faultTexts(faults))
	}
}
