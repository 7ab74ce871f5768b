package form_test

import (
	"strings"
	"testing"

	"sayso/render/form"
)

func TestCheckPrefill(t *testing.T) {
	for _, c := range []struct{ field, value, want string }{
		{`{"type":"string","minLength":9}`, `"mendable"`, ""},
		{object(`"a":`+text+`,"b":`+text, "a"), `{"b":"unfinished"}`, ""},
		{delivery, `{"boxes":1}`, ""},
		{`{"properties":{"a":` + text + `},"if":{"required":["a"]},"then":` + object(`"b":`+text) + `}`, `{"b":"for later"}`, ""},
		{integer, `"1"`, "/x: This is a string, and the field takes the type integer."},
		{text, `null`, "/x: This is null, and the field takes the type string."},
		{listOf(object(`"n":` + number)), `[{"n":true}]`, "/x/0/n: This is a boolean, and the field takes the type number."},
		{object(`"a":` + text), `{"b":1}`, "/x/b: unknown"},
		{`{"enum":["a","b"]}`, `"c"`, `/x: Use the values that the schema lists: "a", "b".`},
		{letters, `["a","z"]`, `/x: Use the values that the schema lists: "a", "b", "c".`},
		{delivery, `7`, "/x: This is a number that fits none of the field's branches."},
		{format("date"), `"tomorrow"`, "/x: Write this as RFC 3339 does"},
		{format("binary"), `"fil_1"`, "/x: An upload cannot be prefilled."},
		{`{"type":"integer","minimum":1,"maximum":5}`, `6`, "/x: Use a whole number from 1 to 5."},
		{`{"type":"integer","minimum":5,"readOnly":true}`, `1`, "/x: This field is readOnly"},
		{`{"prefixItems":[{}]}`, `[1,2]`, "/x: This list has room for no more than 1."},
		{listOf(integer), `[` + strings.Repeat("1,", 200) + `1]`, "/x: This has 201 rows"},
	} {
		faults, _ := compile(t, single(c.field)).CheckPrefill(newEnv(t, prefill(`{"x":`+c.value+`}`)))
		if got := faultTexts(faults); len(got) != min(len(c.want), 1) || c.want != "" && !strings.HasPrefix(got[0], c.want) {
			t.Errorf("%s with %.40s: got %q, want %q", c.field, c.value, got, c.want)
		}
	}
}

func TestPrefillLeftAloneComesBackExactly(t *testing.T) {
	for _, c := range [][2]string{
		{text, `" a\r\nb\u0000 "`}, {text, `""`}, {text, `"a\rb"`},
		{number, `1.50E+3`}, {integer, `1.0`}, {`{"type":["string","number"]}`, `"12"`}, {`{"type":["string","number"]}`, `"a\nb"`},
		{`{"type":["integer","null"]}`, `null`}, {listOf(text), `[]`}, {listOf(text), `["","a"]`}, {letters, `["c","a"]`},
		{listOf(`{"type":["string","null"]}`), `[null]`},
		{object(`"a":` + text), `{}`},
		{`{"type":["object","null"],"properties":{"a":{"type":"string","default":"d"}}}`, `null`},
		{format("date-time"), `"2027-06-01T10:00:00.123456-07:00"`}, {format("time"), `"23:30:00-05:00"`}, {format("duration"), `"PT90M"`},
		{format("data-url"), `"data:,hi"`}, {hinted(text, "country"), `"XK"`}, {`{}`, `{"b":1.0,"a":""}`},
		{`{"anyOf":[` + object(`"a":`+text, "a") + `,` + object(`"b":`+text, "b") + `]}`, `{"a":"1","b":"2"}`},
	} {
		data := `{"x":` + c[1] + `}`
		t.Run(data, func(t *testing.T) {
			open(t, object(`"x":`+c[0]), prefill(data), language("de"), zone("Asia/Kolkata")).sends(data)
		})
	}
}

func TestDefaultsFillInAroundAPrefill(t *testing.T) {
	const fields = `"a":{"type":"integer","default":1},"b":{"type":"integer","default":2}`
	open(t, object(fields), prefill(`{"a":5}`)).sends(`{"a":5,"b":2}`)
	open(t, object(fields+`,"next":{"$ref":"#"}`), prefill(`{"a":5,"next":{"b":6}}`)).sends(`{"a":5,"next":{"b":6}}`)
}

func TestPrefillMayTickConsentWithAWarning(t *testing.T) {
	v := open(t, single(`{"const":true}`), prefill(`{"x":true}`))
	if faults, warnings := v.form.CheckPrefill(v.env); faults != nil || len(warnings) != 1 || warnings[0].Pointer != "/x" {
		t.Errorf("got %v, %v", faults, warnings)
	}
	v.sends(`{"x":true}`)
	v.Pick("X")
	v.refuses("/x: Tick this box to continue")
}

func TestOverlayGoesByTopLevelKey(t *testing.T) {
	got := form.Overlay(parse(t, `{"a":1,"b":{"c":1}}`), parse(t, `{"b":{"d":2},"e":3}`))
	if string(got.JSON()) != `{"a":1,"b":{"d":2},"e":3}` {
		t.Errorf("got %s", got.JSON())
	}
}

func TestPrefillWithoutATagPicksNoBranch(t *testing.T) {
	branch := func(tag string) string { return object(`"by":{"const":"`+tag+`"},"amount":`+number, "by") }
	v := open(t, single(`{"oneOf":[`+branch("card")+`,`+branch("bank")+`]}`), prefill(`{"x":{"amount":5}}`))
	if faults, _ := v.form.CheckPrefill(v.env); faults != nil {
		t.Errorf("the prefill is refused: %q", faultTexts(faults))
	}
	v.refuses("/x: Choose an option")
	v.choose("Bank")
	v.sends(`{"x":{"by":"bank","amount":5}}`)
}
