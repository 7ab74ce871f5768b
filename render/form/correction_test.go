package form_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sayso/render/form"
	"sayso/render/jsontree"
)

func correcting(earlier string, editable ...string) setting {
	return func(t testing.TB, env *form.Env) {
		env.Prefill, env.Correction = parse(t, earlier), &form.Correction{Editable: editable}
	}
}

const parcel = `{"type":"object","required":["name","address"],"properties":{
	"name":{"type":"string"},"note":{"type":"string","default":"none"},
	"address":{"type":"object","required":["street","city"],"properties":{"street":{"type":"string"},"city":{"type":"string"},"floor":{"type":"integer"}}},
	"items":{"type":"array","items":{"type":"object","properties":{"what":{"type":"string"},"count":{"type":"integer"}}}},
	"labels":{"type":"object","additionalProperties":{"type":"string"}},
	"colours":{"type":"array","uniqueItems":true,"items":{"enum":["red","blue"]}},
	"number":{"type":"string","readOnly":true}}}`

const sentParcel = `{"name":"Jo","address":{"street":"Elm 1","city":"Oslo"},"items":[{"what":"tea","count":1},{"what":"jam","count":2}],"labels":{"en":"Gift"},"colours":["red"]}`

func TestACorrectionsPageHasControlsOnlyForWhatIsEditable(t *testing.T) {
	v := open(t, parcel, correcting(sentParcel, "/address/street", "/items/1/count"))
	v.shows("Street", "Count", "-Name", "-City", "-Floor", "-Note", "-What")
	if text := v.Text(); !strings.Contains(text, "Oslo") || strings.Contains(text, "Remove") || strings.Contains(text, "Add another") || strings.Contains(text, "Floor") {
		t.Fatal(text)
	}
	var labels []string
	for _, o := range v.sheet.Openings {
		labels = append(labels, o.Label)
	}
	if got := strings.Join(labels, ", "); got != "Address › Street, Items › Item 2 › Count" {
		t.Fatal(got)
	}

	post := v.Fill("Street", "Oak 2").Fill("Count", "3").Submit()
	for name, forged := range map[string]string{"f_name": "X", "f_note": "X", "f_address_city": "X", "f_items--rows": "1", "f_items-0_count": "9", "f_labels-0--key": "X"} {
		post.Set(name, forged)
	}
	answer, _ := v.form.Read(v.env, post)
	want := strings.NewReplacer("Elm 1", "Oak 2", `"count":2`, `"count":3`).Replace(sentParcel)
	if got := string(answer.Data.JSON()); got != want {
		t.Fatal(got)
	}
}

func TestACorrectionInJSONKeepsToItsLocks(t *testing.T) {
	f, env := compile(t, parcel), newEnv(t, correcting(sentParcel, "/address/street", "/items/1/count", "/labels/en"))
	for data, want := range map[string]string{
		`{"address":{"street":"Oak 2"}}`:                   "changes /address/street",
		`{"items":[{"what":"tea","count":1},{"count":3}]}`: "changes /items/1/count",
		`{"labels":{"en":"Present"}}`:                      "changes /labels/en",
		sentParcel:                                         "changes",
		`{"name":"Al"}`:                                    "refused /name",
		`{"note":"x"}`:                                     "refused /note",
		`{"colours":[]}`:                                   "refused /colours",
		`{"address":{"street":"a","floor":1}}`:             "refused /address/floor",
		`{"address":{"city":"Oslo"}}`:                      "refused /address/street",
		`{"items":[{"what":"tea","count":1}]}`:             "refused /items",
		`{"items":[{"what":"tea","count":1},{},{}]}`:       "refused /items",
		`{"items":[{"count":5},{}]}`:                       "refused /items/0",
		`{"labels":{"en":"Gift","de":"x"}}`:                "refused /labels",
	} {
		answer, faults := f.Check(env, parse(t, data))
		got := []string{"refused"}
		for _, fault := range faults {
			got = append(got, fault.Pointer)
		}
		if answer != nil {
			got = []string{"changes"}
			for _, c := range form.Differences(env.Prefill, answer.Data) {
				got = append(got, c.Pointer)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", data, got, want)
		}
	}
}

func TestALockGivesWayWhereNoValidAnswerCouldKeepIt(t *testing.T) {
	const schema = `{"type":"object","required":["country","name"],
		"properties":{"name":{"type":"string"},"country":{"enum":["NO","US"]},"zip":{"type":"string"},"state":{"type":"string"}},
		"if":{"properties":{"country":{"const":"US"}}},
		"then":{"required":["state"],"properties":{"zip":{"minLength":5}}},"else":{"properties":{"county":{"type":"string"}}}}`
	v := open(t, schema, correcting(`{"name":"Jo","country":"NO","zip":"0150","county":"Oslo"}`, "/country"))
	v.shows("-Zip", "-State", "-County")
	v.Pick("US")
	if v.send() != nil {
		t.Fatal("it was sent without a state")
	}
	v.shows("Zip", "State", "-Name")
	if got := v.Value("Zip"); got != "0150" {
		t.Fatalf("the zip is %q", got)
	}
	v.Fill("Zip", "10001").Fill("State", "NY")
	if got := v.answer(); !got.Equal(parse(t, `{"name":"Jo","country":"US","zip":"10001","state":"NY"}`)) {
		t.Fatalf("got %s", got.JSON())
	}
}

func TestDefaultsLeaveAnEarlierAnswerAsItWas(t *testing.T) {
	open(t, parcel, correcting(sentParcel)).sends(sentParcel)
}

func TestAnEarlierAnswerIsFittedToANewSchema(t *testing.T) {
	env := newEnv(t)
	env.Uploads = map[string]form.UploadedFile{"fil_1": {}, "fil_2": {}}
	f := compile(t, object(`"a":{"type":"integer"},"b":{"type":"string","minLength":5},"c":{"type":"array","items":{"type":"string"}},
		"cv":{"type":"string","x-sayso":{"widget":"file"}},"photo":{"type":"string"},"scan":{"type":"string","x-sayso":{"widget":"file"}}`))
	got := f.Fit(env, parse(t, `{"a":"one","b":"x","c":["y",2],"gone":1,"cv":"fil_1","photo":"fil_2","scan":"a text"}`))
	if string(got.JSON()) != `{"b":"x","c":["y"],"cv":"fil_1"}` {
		t.Fatalf("got %s", got.JSON())
	}
}

func TestPointersThatLeadToNoFieldAreFound(t *testing.T) {
	bad := []string{"/street", "/items/2/count", "/items/x", "/labels/de", "/colours/0", "/name/first", "/number"}
	good := []string{"/note", "/address", "/address/floor", "/items/1", "/items/0/count", "/labels/en", "/colours"}
	got, _ := compile(t, parcel).Unreachable(newEnv(t, prefill(sentParcel)), slices.Concat(bad, good))
	if !slices.Equal(got, bad) {
		t.Fatalf("got %q", got)
	}
}

func pointersIn(v *jsontree.Value, at string) (pointers []string) {
	for _, m := range v.Members() {
		pointers = append(pointers, pointersIn(m.Value, jsontree.Pointer(at, m.Key))...)
	}
	for i, item := range v.List() {
		pointers = append(pointers, pointersIn(item, at+"/"+strconv.Itoa(i))...)
	}
	if at == "" {
		return pointers
	}
	return append(pointers, at)
}

func TestACorrectionChangesOnlyWhatIsEditable(t *testing.T) {
	check(t, func(rt *rapid.T) {
		s, t := drawObject(rt, 2), failing{t, rt}
		f, earlier := compile(t, s.schema), s.value(rt)
		pointer := rapid.SampledFrom(pointersIn(parse(t, earlier), "")).Draw(rt, "pointer")
		env := newEnv(t, correcting(earlier, pointer))
		rt.Logf("schema %s\nearlier %s", s.schema, earlier)
		if fitted := f.Fit(env, env.Prefill); !fitted.Equal(env.Prefill) {
			rt.Fatalf("fitted to its own schema, it became %s", fitted.JSON())
		}
		v := openForm(t, f, env)
		if got := v.answer(); !got.Equal(env.Prefill) {
			rt.Fatalf("sent as drawn, it became %s", got.JSON())
		}
		if _, faults := f.Check(env, parse(t, earlier)); faults != nil {
			rt.Fatalf("as JSON it is refused: %q", faultTexts(faults))
		}
		if strings.HasSuffix(pointer, "/k") { // another branch has other fields
			return
		}

		// Another answer is forged: as JSON, and as the post of a page without locks.
		other := s.value(rt)
		fromJSON, _ := f.Check(env, parse(t, other))
		fromPage, _ := f.Read(env, openForm(t, f, newEnv(t, prefill(other))).Submit())
		for door, answer := range map[string]*form.Answer{"JSON": fromJSON, "page": fromPage} {
			if answer == nil {
				continue
			}
			for _, c := range form.Differences(env.Prefill, answer.Data) {
				emptiedItsObject := jsontree.Within(pointer, c.Pointer) && answer.Data.Find(pointer) == nil
				if !jsontree.Within(c.Pointer, pointer) && !emptiedItsObject {
					rt.Fatalf("by %s, %s changed %s beside %s", door, other, c.Pointer, pointer)
				}
			}
		}
	})
}
