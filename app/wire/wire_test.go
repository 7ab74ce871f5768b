package wire

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

func TestEverySpellingOfADuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		`"90s"`: 90 * time.Second, `"30m"`: 30 * time.Minute, `"48h"`: 2 * day, `"7d"`: 7 * day, `"2w"`: 14 * day, `"1h30m"`: 90 * time.Minute,
		`"1.5h"`: 90 * time.Minute, `" 2 Days "`: 2 * day, `"1 day, 2 hours"`: 26 * time.Hour, `"P7D"`: 7 * day, `"PT1M"`: time.Minute,
		`"P1M"`: 30 * day, `"p1dt0.5h"`: day + 30*time.Minute, `1`: time.Second, `1.5`: 1500 * time.Millisecond, `3.6e3`: time.Hour, `"60"`: time.Minute,
		`3000000.5`: 3_000_000_500 * time.Millisecond,
		`" "`:       0, `"P"`: 0, `"PT"`: 0, `"soon"`: 0, `"7x"`: 0, `"d"`: 0, `0`: 0, `-5`: 0, `"0.5s"`: 0, `"500ms"`: 0, `1e30`: 0, `"NaN"`: 0, `true`: 0, `["1d"]`: 0,
	} {
		var got Duration
		if err := json.Unmarshal([]byte(text), &got); time.Duration(got) != want || (err != nil) != (want == 0) {
			t.Errorf("%s: got %s, %v; want %s", text, time.Duration(got), err, want)
		}
		if again, _ := ParseDuration(got.String()); again != got {
			t.Errorf("%s is written as %s, which reads as %s", text, got, again)
		}
	}
}

func TestAddressesAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		" Kim@Example.COM ": "|kim@example.com", "Kim Lee <kim@example.com>": "Kim Lee|kim@example.com", "mailto:kim@example.com": "|kim@example.com",
		`"Lee, Kim" < kim+a@example.com >`: "Lee, Kim|kim+a@example.com", "<kim@example.com>": "|kim@example.com",
		"kim": "|", "kim@": "|", "a@example.com, b@example.com": "|", "A <a@example.com>, B <b@example.com>": "|", "kim@example.com\r\nBcc: x@example.com": "|",
		`"kim@evil.example"@example.com`: "|", "kim\u200b@example.com": "|", "kim@example.com (work)": "|",
	} {
		if name, address, ok := ParseAddress(text); name+"|"+address != want || ok != (want != "|") {
			t.Errorf("%q: got %q %q %v, want %q", text, name, address, ok, want)
		}
	}
}

func TestValuesWrappedInStringsAreTakenOnlyLoosely(t *testing.T) {
	const body = `{"title":"[1]","schema":"{\"b\":1, \"a\":2}","prefill":"42","audience":"{\"kind\":\"open\",\"maxSubmissions\":\"3\"}","sendEmail":"true"}`
	var loose, strict CreateInput
	if err := DecodeLoosely([]byte(body), &loose); err != nil {
		t.Fatal(err)
	}
	const want = `{"title":"[1]","audience":{"kind":"open","maxSubmissions":3},"schema":{"b":1,"a":2},"prefill":"42","sendEmail":true}`
	if got := string(Encode(loose)); got != want {
		t.Errorf("got %s", got)
	}
	if err := Decode([]byte(body), &strict); err != nil || strict.faults.Err() == nil {
		t.Errorf("got %v, and no faults", err)
	}
}

type schemaNode struct {
	Type       any                   `json:"type"`
	Properties map[string]schemaNode `json:"properties"`
	Items      *schemaNode           `json:"items"`
	Enum       []string              `json:"enum"`
	Open       bool                  `json:"additionalProperties"`
}

func TestEachSchemaMatchesItsInput(t *testing.T) {
	aligned[CreateInput](t)
	aligned[StatusInput](t)
	aligned[ListInput](t)
	aligned[RemindInput](t)
	aligned[UpdateInput](t)
	aligned[CloseInput](t)
	aligned[FeedbackInput](t)
}

func aligned[In any](t *testing.T) {
	var schema schemaNode
	if err := json.Unmarshal(InputSchema[In](), &schema); err != nil {
		t.Fatal(err)
	}
	compare(t, reflect.TypeFor[In]().Name(), schema, reflect.TypeFor[In]())
}

func compare(t *testing.T, at string, schema schemaNode, typ reflect.Type) {
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	want := map[reflect.Kind]string{
		reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number",
		reflect.Slice: "array", reflect.Struct: "object",
	}[typ.Kind()]
	switch {
	case typ == reflect.TypeFor[JSON](), typ == reflect.TypeFor[Policy](), typ == reflect.TypeFor[Duration](), typ == reflect.TypeFor[Expiry]():
		if schema.Type == nil {
			t.Errorf("%s is not in the schema", at)
		}
	case schema.Type != want:
		t.Errorf("%s is %q in the schema and %s in Go", at, schema.Type, typ)
	case want == "array":
		compare(t, at+"[]", *schema.Items, typ.Elem())
	case want == "object" && !schema.Open:
		names, fields := fieldsOf(typ)
		for i, name := range names {
			field := typ.FieldByIndex(fields[i])
			compare(t, at+"."+name, schema.Properties[name], field.Type)
			if got, want := schema.Properties[name].Enum, valuesOf(t, field); !slices.Equal(got, want) {
				t.Errorf("%s.%s has the values %q in the schema and %q in Go", at, name, got, want)
			}
		}
		for name := range schema.Properties {
			if !slices.Contains(names, name) {
				t.Errorf("%s.%s is only in the schema", at, name)
			}
		}
	}
}
