package form_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"sayso/render/form"
)

func hinted(field, widget string) string {
	return strings.TrimSuffix(field, "}") + `,"x-sayso":{"widget":"` + widget + `"}}`
}

var (
	letters = listOf(`{"enum":["a","b","c"]}`)
	slots   = listOf(`{"enum":["2027-03-02T08:00:00Z","2027-03-01T23:30:00Z","2027-03-01T09:00:00Z"]}`)
)

func TestWidgets(t *testing.T) {
	for _, c := range []struct {
		widget, field string
		use           func(v *visit)
		want          string
	}{
		{"textarea", text, func(v *visit) { v.Fill("X", "a\nb") }, `"a\nb"`},
		{"radio", `{"enum":[1,2,3,4,5,6,7,8]}`, func(v *visit) { v.Pick("8") }, `8`},
		{"select", `{"enum":["a","b"]}`, func(v *visit) { v.Fill("X", "b") }, `"b"`},
		{"select", `{"type":"integer","minimum":20,"maximum":30}`, func(v *visit) { v.Fill("X", "25") }, `25`},
		{"chips", letters, func(v *visit) { v.Pick("c").Pick("a") }, `["a","c"]`},
		{"yesno", `{"type":"boolean"}`, func(v *visit) { v.Pick("No") }, `false`},
		{"slider", `{"type":"number","minimum":0,"maximum":2000}`, func(v *visit) { v.Fill("X", "1.125") }, `1.125`},
		{"rating", `{"type":"integer","minimum":0,"maximum":10}`, func(v *visit) { v.Pick("0") }, `0`},
		{"rating", integer, func(v *visit) { v.Pick("5") }, `5`},
		{"rank", letters, func(v *visit) { v.Fill("c", " １").Fill("a", "2.") }, `["c","a"]`},
		{"slots", slots, func(v *visit) { v.Pick("Tuesday, 2 March 2027 00:30") }, `["2027-03-01T23:30:00Z"]`},
		{"daterange", listOf(format("date")), func(v *visit) { v.Fill("From", "2027-03-01").Fill("To", "2027-03-01") }, `["2027-03-01","2027-03-01"]`},
		{"location", `{"type":"object"}`, func(v *visit) { v.Fill("Latitude", "-33.865").Fill("Longitude", "151.209") }, `{"latitude":-33.865,"longitude":151.209}`},
		{"location", `{"type":["object","null"]}`, func(v *visit) { v.Fill("Latitude", "1").Fill("Longitude", "2").Fill("Accuracy in metres", "3") }, `{"latitude":1,"longitude":2,"accuracy":3}`},
		{"location", `{"anyOf":[{"type":"object","additionalProperties":true},{"type":"null"}]}`, func(v *visit) { v.Fill("Latitude", "1").Fill("Longitude", "2") }, `{"latitude":1,"longitude":2}`},
		{"color", text, func(v *visit) { v.Fill("X", "#0B6BCB") }, `"#0b6bcb"`},
		{"country", text, func(v *visit) { v.Fill("X", "Japan") }, `"JP"`},
		{"country", `{"enum":["JP","PT"]}`, func(v *visit) { v.Fill("X", "Portugal") }, `"PT"`},
		{"language", text, func(v *visit) { v.Fill("X", "German") }, `"de"`},
		{"timezone", text, func(v *visit) { v.Fill("X", "America/New York") }, `"America/New_York"`},
	} {
		t.Run(c.widget, func(t *testing.T) {
			v := open(t, object(`"x":`+hinted(c.field, c.widget)), zone("Europe/Berlin"))
			if warnings := v.form.Warnings(); warnings != nil {
				t.Errorf("warnings: %v", warnings)
			}
			v.sends(`{}`)
			c.use(v)
			v.sends(`{"x":` + c.want + `}`)
			roundTrip(t, v.form, v.answer())
		})
	}
}

func TestCoordinatesAreNeverThousands(t *testing.T) {
	v := open(t, hinted(`{"type":"object"}`, "location"), language("de"))
	for name := range v.Entered() {
		v.Enter(url.Values{name: {"52.520"}})
	}
	v.sends(`{"latitude":52.520,"longitude":52.520,"accuracy":52520}`)
}

func TestWidgetsRefuse(t *testing.T) {
	for _, c := range []struct {
		widget, field string
		use           func(v *visit)
		want          string
	}{
		{"rank", letters, func(v *visit) { v.Fill("a", "1").Fill("b", "1") }, "/x: Give each option a different number"},
		{"rank", letters, func(v *visit) { v.Fill("a", "first") }, "/x: Give each option a different number"},
		{"chips", `{"type":"array","maxItems":1,"items":{"enum":["a","b"]}}`, func(v *visit) { v.Pick("a").Pick("b") }, "/x: Choose at most 1 option"},
		{"daterange", listOf(format("date")), func(v *visit) { v.Fill("From", "2027-03-02").Fill("To", "2027-03-01") }, "/x/1: Choose an end date that is on or after the start date"},
		{"daterange", listOf(format("date")), func(v *visit) { v.Fill("From", "2027-03-02") }, "/x/1: Enter a real date, with its day, month and year"},
		{"location", `{"type":"object"}`, func(v *visit) { v.Fill("Latitude", "91").Fill("Longitude", "0") }, "/x/latitude: Enter a number from -90 to 90"},
		{"color", text, func(v *visit) { v.Fill("X", "teal") }, "/x: Enter a colour, such as #0b6bcb"},
	} {
		t.Run(c.widget, func(t *testing.T) {
			v := open(t, object(`"x":`+hinted(c.field, c.widget)))
			c.use(v)
			v.refuses(c.want)
		})
	}
}

func TestCountryTakesOnlyItsOptions(t *testing.T) {
	v := open(t, single(hinted(text, "country")))
	if answer, _ := v.form.Read(v.env, url.Values{v.Name("X"): {"Narnia"}}); answer != nil {
		t.Errorf("got %s", answer.Data.JSON())
	}
}

func TestHintThatDoesNotFit(t *testing.T) {
	fields := []string{
		hinted(text, "hologram"),
		`{"type":"string","x-sayso":{"colour":"red"}}`,
		`{"type":"string","x-sayso":{"currency":"EUR"}}`,
		`{"type":"number","x-sayso":{"currency":"euros"}}`,
		`{"type":"boolean","x-runitby":{"placeholder":"…"}}`,
		`{"type":"string","x-sayso":"textarea"}`,
		hinted(number, "slider"),
		hinted(`{"type":"integer","minimum":0,"maximum":100}`, "rating"),
		hinted(listOf(text), "chips"), hinted(listOf(text), "daterange"),
		hinted(object(`"street":`+text), "location"),
		hinted(`{"anyOf":[{"type":"boolean"},{"type":"integer"}]}`, "slider"),
	}
	for widget := range strings.FieldsSeq("radio select chips yesno slider rating rank slots daterange location") {
		fields = append(fields, hinted(text, widget))
	}
	for widget := range strings.FieldsSeq("textarea color country language timezone file") {
		fields = append(fields, hinted(integer, widget))
	}
	for _, field := range fields {
		v := open(t, single(field))
		if w := v.form.Warnings(); len(w) != 1 || w[0].Pointer != "/properties/x" {
			t.Errorf("%s: the warnings are %v", field, w)
		}
		plain := parse(t, field)
		plain.Delete("x-sayso")
		plain.Delete("x-runitby")
		if got, want := v.sheet.Outline(), open(t, single(string(plain.JSON()))).sheet.Outline(); got != want {
			t.Errorf("%s: got %swant %s", field, got, want)
		}
	}
}

func TestControlWithoutAHint(t *testing.T) {
	for field, want := range map[string]string{
		`{"enum":["a","b"]}`:                                        "radio",
		`{"enum":[1,2,3,4,5,6,7,8]}`:                                "select",
		`{"type":"integer","minimum":1,"maximum":5}`:                "rating",
		`{"type":"integer","minimum":0,"maximum":9007199254740991}`: "number",
		`{"type":"string","maxLength":2000}`:                        "textarea",
		`{"type":"string","contentMediaType":"text/markdown"}`:      "textarea",
		`{"type":"string","pattern":"^\\d{4}-\\d\\d-\\d\\d$"}`:      "date",
		`{"const":"v1"}`:                                            "fixed",
		format("tel"):                                               "tel",
		format("binary"):                                            "file",
		letters:                                                     "checkboxes",
		`{}`:                                                        "json",
	} {
		if got := open(t, single(field)).sheet.Outline(); !strings.HasPrefix(got, "- X ("+want) {
			t.Errorf("%s: want %s, got %s", field, want, got)
		}
	}
}

func withUploads(count int) setting {
	return func(_ testing.TB, env *form.Env) {
		env.Uploads = map[string]form.UploadedFile{}
		for i := range count {
			id := fmt.Sprint("fil_", i)
			env.Uploads[id] = form.UploadedFile{ID: id, Name: "my cv.txt", Type: "text/plain", Size: 2, Content: []byte("hi")}
		}
	}
}

// upload does what the receiver of a file does: it posts the file's id under the field's name.
func (v *visit) upload(label, id string) {
	post := v.Submit()
	post.Set(strings.TrimSuffix(strings.TrimSuffix(v.Name(label), form.FileSuffix), form.InlineSuffix), id)
	v.show(v.form.Draw(v.env, post))
}

func TestUploadSurvivesAFaultElsewhere(t *testing.T) {
	v := open(t, object(`"who":`+text+`,"papers":`+hinted(listOf(text), "file"), "who"), withUploads(1))
	v.upload("Item 1", "fil_0")
	v.refuses("/who: Fill in this field")
	v.Fill("Who", "Al")
	v.sends(`{"who":"Al","papers":["fil_0"]}`)
	if files := v.send().Files; len(files) != 1 || files[0].Pointer != "/papers/0" {
		t.Errorf("the files are %+v", files)
	}
	v.press("Remove (my cv.txt)")
	v.sends(`{"who":"Al"}`)
}

func TestDataURLHoldsTheFile(t *testing.T) {
	v := open(t, single(format("data-url")), withUploads(1))
	v.refuses("/x: Choose a file")
	v.upload("X", "fil_0")
	v.sends(`{"x":"data:text/plain;name=my%20cv.txt;base64,aGk="}`)
}

func TestFilesAreLimited(t *testing.T) {
	f, env := compile(t, listOf(format("binary"))), newEnv(t, withUploads(11))
	for data, want := range map[string]string{
		`["fil_0","fil_0"]`: "/1: Change or remove this: the list already has it",
		`["fil_99"]`:        "/0: Choose the file again: it is no longer there",
		`["fil_0","fil_1","fil_2","fil_3","fil_4","fil_5","fil_6","fil_7","fil_8","fil_9","fil_10"]`: "/10: Remove a file: the limit is 10 files",
	} {
		if _, faults := f.Check(env, parse(t, data)); strings.Join(faultTexts(faults), "\n") != want {
			t.Errorf("%s: got %q", data, faultTexts(faults))
		}
	}
}
