package form_test

import (
	"testing"

	"sayso/render/form"
)

// The first release accepted each of these, by passing over what lies outside one draft.
func TestAStoredSchemaThatIsNowRefusedKeepsWhatRulesItCan(t *testing.T) {
	const (
		draft4 = `"$schema":"http://json-schema.org/draft-04/schema#",`
		draft7 = `"$schema":"http://json-schema.org/draft-07/schema#",`
	)
	for _, c := range []struct{ name, head, field, valid, invalid string }{
		{"an empty enum", ``, `{"type":"integer","enum":[],"maximum":3}`, `3`, `4`},
		{"a fault beside a const", draft4, `{"const":1,"minContains":"many"}`, `1`, `2`},
		{"a fault in a condition", draft4, `{"type":"integer","if":{"$ref":"#/gone"},"then":false}`, `1`, `"a"`},
		{"a bad pattern beside a reference", draft7, `{"$ref":"#/definitions/short","pattern":"(","minLength":2}`, `"ab"`, `"a"`},
		{"another spelling with a bad value", ``, `{"type":"string","maxLength":2,"max_length":"long"}`, `"ab"`, `"abc"`},
		{"another spelling that no page can meet", ``, `{"type":"array","min_items":500,"items":{"const":1}}`, `[1]`, `[2]`},
		{"siblings that contradict a reference", draft7, `{"$ref":"#/definitions/short","enum":[1]}`, `"ab"`, `"abc"`},
		{"a loop beside a reference", draft7, `{"$ref":"#/definitions/short","allOf":[{"$ref":"#/properties/x"}]}`, `"ab"`, `"abc"`},
		{"a loop in a condition", draft4, `{"const":1,"if":{"$ref":"#/properties/x"},"then":{}}`, `1`, `2`},
		{"a const of another type", draft4, `{"type":"integer","const":"1"}`, `1`, `"1"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := `{` + c.head + `"properties":{"x":` + c.field + `},"required":["x"],"definitions":{"short":{"type":"string","maxLength":2}}}`
			cache := form.NewCache()
			f, err := cache.Stored(source)
			if err != nil {
				t.Fatal(err)
			}
			roundTrip(t, f, parse(t, `{"x":`+c.valid+`}`))
			if _, faults := f.Check(newEnv(t), parse(t, `{"x":`+c.invalid+`}`)); faults == nil {
				t.Errorf("%s is taken", c.invalid)
			}
			if _, err := cache.Compile(source); err == nil {
				t.Error("a new request may have this schema")
			}
			if again, _ := cache.Stored(source); again != f {
				t.Error("it was compiled twice")
			}
		})
	}
}
