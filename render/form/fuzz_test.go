package form_test

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/render/form"
	"sayso/render/jsontree"
)

// FuzzCompile holds that any schema is either refused with advice, or can be drawn, sent and checked.
func FuzzCompile(f *testing.F) {
	for _, kind := range kinds {
		f.Add(kind.schema, kind.answers[0])
	}
	for widget := range strings.FieldsSeq("rank slots daterange file rating slider location") {
		f.Add(single(hinted(`{"minimum":1,"maximum":3,"items":{"format":"date","enum":["2027-01-01"]}}`, widget)), `{"x":1}`)
	}
	f.Fuzz(func(t *testing.T, schema, data string) {
		compiled, err := form.Compile([]byte(schema))
		if err != nil {
			if refusal, ok := errors.AsType[*form.SchemaError](err); !ok || len(refusal.Issues) == 0 {
				t.Fatalf("refused without advice: %#v", err)
			}
			return
		}
		env := newEnv(t)
		if value, _ := jsontree.Parse([]byte(data)); value != nil {
			if answer, faults := compiled.Check(env, value); (answer == nil) == (len(faults) == 0) {
				t.Fatalf("got %+v with the faults %+v", answer, faults)
			}
			compiled.Review(env, value)
			env.Prefill = value
			if faults, _ := compiled.CheckPrefill(env); faults != nil {
				env.Prefill = nil
			}
		}
		v := openForm(t, compiled, env)
		v.keepsThePromise(v.Submit())
	})
}

// FuzzDecode plays a script on a page. Each line is a byte that picks an input
// or a button, and the text to put there.
func FuzzDecode(f *testing.F) {
	var forms []*form.Form
	for i, kind := range kinds {
		forms = append(forms, compile(f, kind.schema))
		f.Add(uint8(i), "\x000\n\x011\n\x021,5\n\x03a\n\x041\n\x052027-01-02")
	}
	for _, field := range []string{
		format("date-time"), format("time"), format("duration"), format("uri"), format("email"), format("binary"), hinted(letters, "rank"),
		hinted(slots, "slots"), hinted(listOf(format("date")), "daterange"), hinted(`{"type":"object"}`, "location"),
	} {
		f.Add(uint8(len(forms)), "\x002027-03-28T02:30\n\x011 h") //nolint:gosec // there are under a hundred
		forms = append(forms, compile(f, single(field)))
	}
	f.Fuzz(func(t *testing.T, which uint8, script string) {
		v := openForm(t, forms[int(which)%len(forms)], newEnv(t, zone("Europe/Berlin")))
		lines := strings.Split(script, "\n")
		for _, line := range lines[:min(len(lines), 12)] {
			if line != "" {
				v.keepsThePromise(v.play(int(line[0]), line[1:]))
			}
		}
	})
}

// play changes one input or presses one button, and returns what the new page would send.
func (v *visit) play(pick int, text string) url.Values {
	post := v.Submit()
	var moves []func()
	for _, name := range slices.Sorted(maps.Keys(post)) {
		if strings.HasPrefix(name, "f") {
			moves = append(moves, func() { post.Set(name, text) })
		}
	}
	for _, n := range nodes(v.sheet.Root) {
		for _, o := range n.Options {
			moves = append(moves, func() { post.Set(n.Name, o.Value) })
		}
		for _, b := range n.Row {
			moves = append(moves, func() { post.Set(form.ActionName, b.Action) })
		}
		if n.Add != nil {
			moves = append(moves, func() { post.Set(form.ActionName, n.Add.Action) })
		}
	}
	if len(moves) > 0 {
		moves[pick%len(moves)]()
	}
	v.show(v.form.Draw(v.env, post))
	return v.Submit()
}

// keepsThePromise checks that a post gives a valid answer, or faults that the page shows.
func (v *visit) keepsThePromise(post url.Values) {
	v.t.Helper()
	answer, sheet := v.form.Read(v.env, post)
	if answer != nil {
		if _, faults := v.form.Check(v.env, parse(v.t, string(answer.Data.JSON()))); faults != nil {
			v.t.Fatalf("the page sent %s, which is refused: %q", answer.Data.JSON(), faultTexts(faults))
		}
		return
	}
	v.show(sheet)
	if len(sheet.Faults) == 0 && !sheet.Revealed {
		v.t.Fatal("no answer, and no reason")
	}
	for _, fault := range sheet.Faults {
		if fault.Message == "" || strings.HasPrefix(fault.Message, "error.") || !v.HasID(fault.ID) {
			v.t.Fatalf("the page cannot show %+v:\n%s", fault, sheet.Outline())
		}
	}
}

// FuzzTyping holds that a typed time, duration or number is read as Go reads it, where both
// can, and that the answer stays the same when it is shown in a form and sent again.
func FuzzTyping(f *testing.F) {
	fields := []string{format("duration"), format("date-time"), format("time"), format("date"), format("color"), number, integer}
	zones := []string{"Europe/Berlin", "America/St_Johns", "Australia/Lord_Howe", "Pacific/Apia"}
	var forms []*form.Form
	name := open(f, single(number)).Name("X")
	for i, typed := range []string{"1.5h 20s", "2027-03-28 03:30", "9:05", "2027/1/2", "#F0a", "-1,234.5", "12 000"} {
		forms = append(forms, compile(f, single(fields[i])))
		if answer, _ := forms[i].Read(newEnv(f), url.Values{name: {typed}}); answer == nil {
			f.Fatalf("%q is refused", typed)
		}
		f.Add(uint8(i), uint8(0), typed)
	}
	f.Fuzz(func(t *testing.T, which, where uint8, typed string) {
		i, env := int(which)%len(forms), newEnv(t, zone(zones[int(where)%len(zones)]))
		answer, _ := forms[i].Read(env, url.Values{name: {typed}})
		if answer == nil {
			return
		}
		got := answer.Data.Get("x").Text
		switch fields[i] {
		case format("duration"):
			length, notShort := time.ParseDuration(strings.ToLower(strings.TrimPrefix(got, "PT")))
			if want, err := time.ParseDuration(typed); err == nil && notShort == nil && length != want {
				t.Fatalf("got %s, want %v", got, want)
			}
		case format("date-time"):
			moment, err := time.Parse(time.RFC3339, got)
			const layout = "2006-01-02T15:04"
			if wall, notWall := time.Parse(layout, typed); err != nil || notWall == nil && moment.In(env.Zone).Format(layout) != wall.Format(layout) {
				t.Fatalf("got %s in %s, %v", got, env.Zone, err)
			}
		}
		env.Prefill = answer.Data
		if again := openForm(t, forms[i], env).answer(); !again.Equal(answer.Data) {
			t.Fatalf("%s comes back as %s", answer.Data.JSON(), again.JSON())
		}
	})
}
