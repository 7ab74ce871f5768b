package form_test

import (
	"strings"
	"testing"
)

const (
	text    = `{"type":"string"}`
	number  = `{"type":"number"}`
	integer = `{"type":"integer"}`
)

func format(name string) string { return `{"type":"string","format":"` + name + `"}` }

func TestWhatPeopleType(t *testing.T) {
	const zodDateTime = `{"type":"string","format":"date-time","pattern":"^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?Z$"}`
	for _, c := range []struct{ field, language, typed, want string }{
		{number, "de", "1.234,50", `1234.50`},
		{number, "fr", "1 234,5", `1234.5`},
		{number, "en", "2,5", `2.5`},
		{integer, "en", "12,000", `12000`},
		{integer, "ja", "１２３", `123`},
		{integer, "en", "9007199254740993", `9007199254740993`},
		{`{"type":"number","x-sayso":{"currency":"EUR"}}`, "de", "12,50 €", `12.50`},
		{`{"type":"number","x-runitby":{"currency":"USD"}}`, "en", "-$1,200", `-1200`},
		{`{"type":["string","integer"]}`, "en", "42", `42`},
		{`{"type":["string","integer"]}`, "en", "007", `"007"`},
		{`{"type":["string","integer"]}`, "en", "4.2", `"4.2"`},
		{`{"type":["string","number"]}`, "en", "n/a", `"n/a"`},
		{text, "en", "01234", `"01234"`},
		{text, "ja", "\u200b Ａ１ ", `"Ａ１"`},
		{`{"type":"string","pattern":"^\\d{5}$"}`, "ja", "０１２３４", `"01234"`},
		{`{"type":"string","pattern":"^[A-Z]{2}\\d$"}`, "en", "ab1", `"AB1"`},
		{`{"type":"string","pattern":"^(?P<code>\\d+)$"}`, "en", "12", `"12"`},
		{`{"type":"string","pattern":"^\\p{L}+$"}`, "en", "Zoë", `"Zoë"`},
		{format("email"), "en", " Ann@example.com\u00a0", `"Ann@example.com"`},
		{format("email"), "en", "Ann Lee <ann@example.com>", `"ann@example.com"`},
		{format("idn-email"), "en", "zoë@bücher.example", `"zoë@bücher.example"`},
		{format("uri"), "en", "example.com/a", `"https://example.com/a"`},
		{format("uri"), "en", "mailto:a@example.com", `"mailto:a@example.com"`},
		{`{"type":"string","format":"e164","pattern":"^\\+\\d{7,15}$"}`, "en", "+44 (0)20 7946-0000", `"+442079460000"`},
		{format("date"), "de", "1.3.2027", `"2027-03-01"`},
		{format("time"), "en", "9:30", `"09:30:00+01:00"`},
		{format("time"), "en", "09:30:15", `"09:30:15+01:00"`},
		{`{"type":"string","format":"time","pattern":"^([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d$"}`, "en", "09:30", `"09:30:00"`},
		{format("date-time"), "en", "2027-01-05T09:30", `"2027-01-05T09:30:00+01:00"`},
		{format("date-time"), "en", "1850-01-05T09:30", `"1850-01-05T08:36:32Z"`}, // the offset then was 53 min 28 s
		{zodDateTime, "en", "2027-07-05T09:30", `"2027-07-05T07:30:00Z"`},
		{format("duration"), "en", "1.5 hours", `"PT1H30M"`},
		{format("duration"), "en", "1 week and 2 days", `"P9D"`},
		{format("duration"), "en", "1:05", `"PT1H5M"`},
		{format("duration"), "en", "1 h 20 s", `"PT1H0M20S"`},
		{format("color"), "en", "F0A", `"#ff00aa"`},
		{`{}`, "en", "words", `"words"`},
		{`{}`, "en", `{"b":1,"a":[1.0]}`, `{"b":1,"a":[1.0]}`},
	} {
		t.Run(c.typed, func(t *testing.T) {
			v := open(t, single(c.field), language(c.language), zone("Europe/Berlin"))
			for name := range v.Entered() {
				if name != "zone" {
					v.Enter(map[string][]string{name: {c.typed}})
				}
			}
			v.sends(`{"x":` + c.want + `}`)
		})
	}
}

func TestMessagesSayWhatToDo(t *testing.T) {
	for _, c := range []struct{ field, typed, want string }{
		{`{"type":"number","minimum":1,"maximum":10}`, "11", "Enter a number from 1 to 10"},
		{`{"type":"number","exclusiveMinimum":0}`, "0", "Enter a number that is more than 0"},
		{`{"type":"integer","exclusiveMinimum":0,"maximum":9007199254740991}`, "0", "Enter a number that is 1 or more"},
		{`{"type":"integer","maximum":9007199254740991}`, "9007199254740992", "Enter a number that is 9007199254740991 or less"},
		{`{"anyOf":[{"type":"number","maximum":5},{"type":"null"}]}`, "6", "Enter a number that is 5 or less"},
		{`{"allOf":[{"type":"number","minimum":2},{"maximum":3}]}`, "4", "Enter a number from 2 to 3"},
		{`{"type":"number","multipleOf":0.01}`, "0.0015", "Enter a number with at most 2 decimal places"},
		{`{"type":"number","multipleOf":5}`, "7", "Enter a multiple of 5"},
		{integer, "1.5", "Enter a whole number"},
		{integer, "1.000", "Do you mean 1000? Enter a whole number without a comma or a point"},
		{number, "many", "Enter a number"},
		{number, "1,2,3", "Enter a number"},
		{number, "1e999999999", "Enter a number"},
		{number, strings.Repeat("9", 100_000), "Enter a number"},
		{`{"type":"string","minLength":4,"maxLength":4}`, "abc", "Enter exactly 4 characters"},
		{`{"type":"string","maxLength":2}`, "abc", "Shorten this to 2 characters or fewer"},
		{`{"type":"string","pattern":"^\\d+$"}`, "abc", "Check how this is written: it is not in the expected form"},
		{`{"type":"string","pattern":"^\\d+$"}`, "١٢", "Check how this is written: it is not in the expected form"},
		{`{"type":"string","pattern":"^\\d+$","examples":["123"]}`, "abc", "Enter this in the same form as 123"},
		{`{"type":"string","not":{"const":"root"}}`, "root", "Enter a different value: this one is not accepted"},
		{`{"type":"string","pattern":"^\\w+$","not":{"const":"root"}}`, "root", "Enter a different value: this one is not accepted"},
		{`{"anyOf":[{"type":"string","format":"ipv4"},{"type":"string","format":"ipv6"}]}`, "x", "Enter a different value: this one is not accepted"},
		{`{"type":"string","if":{"pattern":"^a"},"then":{"minLength":3}}`, "ab", "Enter at least 3 characters"},
		{format("email"), "ann", "Enter an email address, such as name@example.com"},
		{format("uri"), "javascript:alert(1)", "Enter a web address, such as https://example.com"},
		{format("uuid"), "1", "Enter an ID such as 123e4567-e89b-42d3-a456-426614174000"},
		{format("date"), "2027-02-30", "Enter a real date, with its day, month and year"},
		{format("time"), "25:00", "Enter a time, such as 09:30"},
		{format("date-time"), "2027-03-28T02:30", "Choose another time: the clocks skip this one on that day"},
		{format("duration"), "soon", "Enter a length of time, such as 1 h 30 min"},
		{`{}`, `{"a":`, "Check the brackets, commas and quotation marks, or enter plain text"},
	} {
		t.Run(c.field, func(t *testing.T) {
			v := open(t, single(c.field), zone("Europe/Berlin"))
			v.Fill("X", c.typed)
			v.refuses("/x: " + c.want)
			if got := v.Value("X"); got != c.typed {
				t.Errorf("the page now holds %.40q", got)
			}
		})
	}
}

func TestUnclearNumberIsAskedAbout(t *testing.T) {
	v := open(t, single(number), language(""))
	v.Fill("X", "1,234")
	v.refuses("/x: Do you mean 1234 or 1.2340? Enter it in one of those ways")
	v.Fill("X", "1.2340")
	v.sends(`{"x":1.2340}`)
}

func TestRulesOfAWholeGroupFindAField(t *testing.T) {
	const fields = `"properties":{"a":{"type":"string"},"b":{"type":"string"}}`
	for _, c := range []struct{ rule, a, b, want string }{
		{`"anyOf":[{"required":["a"]},{"required":["b"]}]`, "", "", ": Fill in at least one of these: A, B"},
		{`"oneOf":[{"required":["a"]},{"required":["b"]}]`, "1", "2", ": Fill in only one of these: A, B"},
		{`"not":{"required":["a","b"]}`, "1", "2", "/b: Leave this empty: it does not go with your other answers"},
		{`"if":{"required":["a"]},"then":{"not":{"anyOf":[{"required":["b"]},{"required":["c"]}]}}`, "1", "2", "/b: Leave this empty: it does not go with your other answers"},
		{`"minProperties":2`, "1", "", ": Fill in at least 2 of these"},
		{`"maxProperties":1`, "1", "2", ": Fill in at most 1 of these"},
		{`"dependentRequired":{"a":["b"]}`, "1", "", "/b: Fill in this field"},
		{`"if":{"required":["a"]},"then":{"properties":{"b":false},"required":["b"]}`, "1", "", ": Change your answers here: they do not go together"},
	} {
		t.Run(c.rule, func(t *testing.T) {
			v := open(t, `{`+fields+`,`+c.rule+`}`)
			v.Fill("A", c.a).Fill("B", c.b)
			v.refuses(c.want)
		})
	}
}

func TestChangingTheZoneKeepsAGivenInstant(t *testing.T) {
	v := open(t, object(`"given":`+format("date-time")+`,"typed":`+format("date-time")), prefill(`{"given":"2027-02-01T12:00:00.5Z"}`))
	v.Fill("Typed", "2027-02-01T12:00")
	v.env.DrawnZone = v.env.Zone
	zone("Asia/Tokyo")(t, &v.env)
	v.sends(`{"given":"2027-02-01T12:00:00.5Z","typed":"2027-02-01T12:00:00+09:00"}`)
}

func TestPatternsAsGeneratorsWriteThem(t *testing.T) {
	for _, c := range []struct{ pattern, fits, misfits string }{
		{`^\d+$`, "12", "12\n"},
		{`^(?!\.)(?!.*\.\.)[\w.]+@\w+$`, "a.b@c", "a..b@c"},
		{`^[\w-\.]+\_\-$`, "a-._-", "é_-"},
		{`(?<!\$)\d$`, "a1", "$1"},
		{`(?i)^abc$`, "ABC", "abd"},
		{`\A[a-z]+\z`, "abc", "abc1"},
		{`^.$`, "🐙", "ab"},
		{`^\p{Extended_Pictographic}+$`, "🐙", "a"},
		{`^\p{Script=Greek}\u{1F419}$`, "α🐙", "a🐙"},
	} {
		f := compile(t, `{"type":"string","pattern":`+quoted(c.pattern)+`}`)
		for text, want := range map[string]bool{c.fits: true, c.misfits: false} {
			if answer, _ := f.Check(newEnv(t), parse(t, quoted(text))); (answer != nil) != want {
				t.Errorf("%s with %q: want %v", c.pattern, text, want)
			}
		}
	}
}
