package form_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/render/form"
)

const euros = `{"type":"number","x-sayso":{"currency":"EUR"}}`

func TestInputIsNotMisread(t *testing.T) {
	for _, c := range []struct{ field, typed, want string }{
		{format("tel"), "+44\ufe0d7700900123", `"+447700900123"`},
		{format("tel"), "(415) 555–0132 ext. 12", `"(415) 555-0132 ext. 12"`},
		{format("e164"), "0044\u00a020 7946 0000", `"+442079460000"`},
		{`{"type":"string","format":"tel","pattern":"^\\+\\d+$"}`, "\u202a+44 7700\ufe0d 900123\u202c", `"+447700900123"`},
		{`{"type":"string","pattern":"^\\+\\d+$"}`, "+44\ufe0d7700900123", `"+447700900123"`},
		{`{"type":"string","pattern":"^AB"}`, "AB\u200b12", `"AB12"`},
		{`{"type":"string","pattern":"\\S"}`, "می\u200cخواهم 👩\u200d💻", "\"می\u200cخواهم 👩\u200d💻\""},
		{text, "a\u200fb ❤\ufe0f", "\"a\u200fb ❤\ufe0f\""},
		{number, "1\ufe0f2\u00ad.5", `12.5`},
		{euros, "EUR\u200e 45.20", `45.20`},
		{format("email"), "info@straße.example", `"info@xn--strae-oqa.example"`},
		{format("email"), "in\u200bfo@bücher.example", `"info@xn--bcher-kva.example"`},
		{format("idn-email"), "info@straße.example", `"info@straße.example"`},
		{format("hostname"), "bücher.example", `"xn--bcher-kva.example"`},
		{format("uri"), "https://exam\u00adple.com/", `"https://example.com/"`},
		{format("uuid"), "123e4567-e89b-\u200b42d3-a456-426614174000", `"123e4567-e89b-42d3-a456-426614174000"`},
		{format("date"), "2027-\u200e03-01", `"2027-03-01"`},
		{format("date"), "1066-10-14", `"1066-10-14"`},
		{format("date"), "9999-12-31", `"9999-12-31"`},
		{`{"type":"string","format":"date","formatMinimum":"0001-01-01"}`, "0027-03-01", `"0027-03-01"`},
		{`{"type":"string","format":"date","formatMaximum":"0476-12-31"}`, "0027-03-01", `"0027-03-01"`},
		{`{"type":"string","format":"date","formatMaximum":"2500-12-31"}`, "2400-03-01", `"2400-03-01"`},
	} {
		t.Run(c.typed, func(t *testing.T) {
			v := open(t, single(c.field))
			v.Fill("X", c.typed)
			v.sends(`{"x":` + c.want + `}`)
		})
	}
}

func TestAFieldsNameTellsACodeFromProse(t *testing.T) {
	v := open(t, object(`"voucherCode":`+text+`,"phone":`+text+`,"notes":{"type":"string","pattern":"\\S"}`))
	v.Fill("Voucher code", "AB\u200b12").Fill("Phone", "ask\u200b Jo").Fill("Notes", "a\u200fb")
	v.sends("{\"voucherCode\":\"AB12\",\"phone\":\"ask Jo\",\"notes\":\"a\u200fb\"}")
}

func TestUnclearInputIsAskedAbout(t *testing.T) {
	const year = "Check the year: it reads %s. Enter all four digits, such as 2027"
	for _, c := range []struct{ field, typed, want string }{
		{format("date"), "0027-03-01", fmt.Sprintf(year, "0027")},
		{format("date"), "0202-03-01", fmt.Sprintf(year, "0202")},
		{format("date"), "2720-03-01", fmt.Sprintf(year, "2720")},
		{format("date"), "20277-03-01", "Enter a real date, with its day, month and year"},
		{format("date-time"), "0027-03-01T09:00", fmt.Sprintf(year, "0027")},
		{`{"type":"string","pattern":"^\\d{4}-\\d\\d-\\d\\d$"}`, "0027-03-01", fmt.Sprintf(year, "0027")},
		{`{"type":"string","format":"date","formatMaximum":"2030-01-01"}`, "0027-03-01", fmt.Sprintf(year, "0027")},
		{format("tel"), "call me maybe", "Enter a valid phone number"},
		{format("e164"), "07700 900123", "Enter a phone number with its country code, such as +44 20 7946 0000"},
		{euros, "£45.20", "Enter the amount in EUR, not in £. Convert it first if you need to"},
		{euros, "45.20 USD", "Enter the amount in EUR, not in USD. Convert it first if you need to"},
		{euros, "45€20", "Enter a number"},
		{`{"type":["number","string"],"x-sayso":{"currency":"EUR"}}`, "$5", "Enter the amount in EUR, not in $. Convert it first if you need to"},
		{text, "\ufe0f\u2060", "Fill in this field"},
	} {
		t.Run(c.typed, func(t *testing.T) {
			v := open(t, single(c.field))
			v.Fill("X", c.typed)
			v.refuses("/x: " + c.want)
			if got := v.Value("X"); got != c.typed {
				t.Errorf("the page now holds %q", got)
			}
		})
	}
}

func TestAnUnlikelyYearCanBeVouchedFor(t *testing.T) {
	v := open(t, single(format("date")))
	v.Fill("X", "0027-03-01")
	v.send()
	v.shows("-I do mean the year 0027")

	v.Fill("X", "0800-12-25")
	v.send()
	v.Pick("I do mean the year 0800")
	v.Fill("X", "0801-12-25")
	v.refuses("/x: Check the year: it reads 0801. Enter all four digits, such as 2027")
	v.Pick("I do mean the year 0801")
	v.sends(`{"x":"0801-12-25"}`)
}

func TestAPhoneNumberInJSONIsChecked(t *testing.T) {
	f := compile(t, format("tel"))
	for text, want := range map[string]bool{"call me maybe": false, "+44 (0)20 7946-0000 x12": true, "０３－１２３４－５６７８": true} {
		if answer, _ := f.Check(newEnv(t), parse(t, quoted(text))); (answer != nil) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestAGivenTimeWithoutAnOffsetIsInThePersonsZone(t *testing.T) {
	for _, c := range []struct{ field, given, want string }{
		{format("date-time"), `"2027-07-01T09:00:00"`, `"2027-07-01T09:00:00+02:00"`},
		{format("date-time"), `"2027-03-01 09:00"`, `"2027-03-01T09:00:00+01:00"`},
		{format("date-time"), `"2027-03-01T09:00:00.25"`, `"2027-03-01T09:00:00.25+01:00"`},
		{`{"type":"string","format":"date-time","pattern":"Z$"}`, `"2027-03-01T09:00:00"`, `"2027-03-01T08:00:00Z"`},
		{format("time"), `"09:00:00"`, `"09:00:00+01:00"`},
		{format("time"), `"09:00"`, `"09:00:00+01:00"`},
		{`{"type":"string","pattern":"^\\d\\d:[0-5]\\d$"}`, `"09:00"`, `"09:00"`},
		{`{"type":"array","items":` + format("time") + `}`, `["09:00:00"]`, `["09:00:00+01:00"]`},
		{object(`"at":` + format("date-time")), `{"at":"2027-03-01T09:00:00"}`, `{"at":"2027-03-01T09:00:00+01:00"}`},
	} {
		t.Run(c.given, func(t *testing.T) {
			open(t, single(c.field), zone("Europe/Berlin"), prefill(`{"x":`+c.given+`}`)).sends(`{"x":` + c.want + `}`)
			open(t, single(`{"default":`+c.given+`,`+c.field[1:]), zone("Europe/Berlin")).sends(`{"x":` + c.want + `}`)
		})
	}

	v := open(t, single(format("date-time")), zone("Europe/Berlin"), prefill(`{"x":"2027-03-28T02:30:00"}`))
	v.refuses("/x: Choose another time: the clocks skip this one on that day")
}

func TestSlotsInARepeatedHourDiffer(t *testing.T) {
	const times = `{"enum":["2027-10-30T23:30:00Z","2027-10-31T00:00:00Z","2027-10-31T01:00:00Z","2027-10-31T02:00:00Z"]}`
	const slots = `{"type":"array","uniqueItems":true,"items":` + times + `,"x-sayso":{"widget":"slots"}}`
	for field, day := range map[string]string{slots: "", times: "Sunday, 31 October 2027, "} {
		options := open(t, single(field), zone("Europe/Berlin")).sheet.Root.Children[0].Options
		for i, want := range []string{"01:30", "02:00 (before the clocks go back)", "02:00 (after the clocks go back)", "03:00"} {
			if options[i].Label != day+want {
				t.Errorf("got %q, want %q", options[i].Label, day+want)
			}
		}
	}
}

func TestASearchThatPickedNothingStopsTheAnswer(t *testing.T) {
	var names, branches []string
	for i := range 13 {
		names = append(names, fmt.Sprintf(`"n%d"`, i))
		branches = append(branches, object(fmt.Sprintf(`"kind":{"const":"k%d"},"f%d":%s`, i, i, text), "kind"))
	}
	for _, field := range []string{
		`{"type":"string","x-sayso":{"widget":"country"}}`,
		`{"enum":[` + strings.Join(names, ",") + `]}`,
		`{"type":"integer","minimum":1,"maximum":20,"x-sayso":{"widget":"select"}}`,
		`{"oneOf":[` + strings.Join(branches, ",") + `]}`,
	} {
		v := open(t, object(`"x":`+field))
		post := v.Submit()
		for _, n := range nodes(v.sheet.Root) {
			if n.Widget == form.Select {
				post.Set(n.Name, form.UnmatchedPrefix+"Korea")
			}
		}
		v.show(v.form.Draw(v.env, post))
		if answer := v.send(); answer != nil || !strings.Contains(v.Text(), "it is not clear which option") || !strings.Contains(v.html, "selected>Korea<") {
			t.Errorf("%.40s: got %v and the faults %q", field, answer, faultTexts(v.sheet.Faults))
		}
	}
}
