package form_test

import (
	"testing"

	"sayso/render/form"
)

func TestAFileFieldIsFoundWhereverItIs(t *testing.T) {
	const file = `{"type":"string","format":"binary"}`
	for source, want := range map[string]bool{
		`{"properties":{"a":` + file + `}}`:                                                                        true,
		`{"properties":{"a":{"type":"string","format":"data-url"}}}`:                                               true,
		`{"properties":{"a":{"type":"string","x-sayso":{"widget":"file"}}}}`:                                       true,
		`{"properties":{"a":{"type":"array","items":{"type":"string"},"x-runitby":{"widget":"file"}}}}`:            true,
		`{"properties":{"a":{"type":"array","items":{"$ref":"#/$defs/f"}}},"$defs":{"f":` + file + `}}`:            true,
		`{"properties":{"a":{"type":"boolean"}},"if":{"required":["a"]},"then":{"properties":{"b":` + file + `}}}`: true,
		`{"properties":{"a":{"anyOf":[{"type":"null"},` + file + `]}}}`:                                            true,
		`{"type":"object","additionalProperties":` + file + `}`:                                                    true,
		`{"properties":{"a":{"type":"string"}}}`:                                                                   false,
		`{"properties":{"a":{"type":"string"}},"$defs":{"unused":` + file + `}}`:                                   false,
		`{"properties":{"format":{"enum":["binary","text"],"default":"binary"}},"examples":[{"format":"binary"}]}`: false,
	} {
		f, err := form.Compile([]byte(source))
		if err != nil {
			t.Fatal(source, err)
		}
		if f.TakesFiles() != want {
			t.Errorf("want %v for %s", want, source)
		}
	}
}
