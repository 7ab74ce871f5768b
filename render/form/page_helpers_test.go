package form_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/render"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/render/locale"
	"sayso/render/pagetest"
)

var (
	locales = locale.NewSet()
	assets  = render.NewAssets("", render.Logo{})
)

// visit is a person with a form's real page in a browser without JavaScript.
type visit struct {
	*pagetest.Page
	t     testing.TB
	form  *form.Form
	env   form.Env
	sheet *form.Sheet
	html  string
}

// setting changes who opens a form, or with what.
type setting func(testing.TB, *form.Env)

func prefill(text string) setting {
	return func(t testing.TB, env *form.Env) { env.Prefill = parse(t, text) }
}

func language(tag string) setting {
	return func(_ testing.TB, env *form.Env) { env.Locale = locales.Pick(tag) }
}

func zone(name string) setting {
	return func(_ testing.TB, env *form.Env) { env.Zone, _ = locale.Zone(name) }
}

func newEnv(t testing.TB, settings ...setting) form.Env {
	env := form.Env{Locale: locales.Pick("en-GB"), Zone: time.UTC, Now: time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC)}
	for _, apply := range settings {
		apply(t, &env)
	}
	return env
}

func parse(t testing.TB, text string) *jsontree.Value {
	t.Helper()
	v, err := jsontree.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func compile(t testing.TB, schema string) *form.Form {
	t.Helper()
	f, err := form.Compile([]byte(schema))
	if err != nil {
		t.Fatalf("%v\n%s", err, schema)
	}
	return f
}

// object returns the schema of an object with these properties.
func object(properties string, required ...string) string {
	list := `"` + strings.Join(required, `","`) + `"`
	if len(required) == 0 {
		return `{"type":"object","properties":{` + properties + `}}`
	}
	return `{"type":"object","properties":{` + properties + `},"required":[` + list + `]}`
}

// single returns the schema of a form whose one field, labelled X, is required.
func single(field string) string { return object(`"x":`+field, "x") }

func open(t testing.TB, schema string, settings ...setting) *visit {
	t.Helper()
	return openForm(t, compile(t, schema), newEnv(t, settings...))
}

func openForm(t testing.TB, f *form.Form, env form.Env) *visit {
	t.Helper()
	v := &visit{t: t, form: f, env: env}
	v.show(f.Draw(env, nil))
	return v
}

func pageOf(env form.Env, sheet *form.Sheet) render.FormPage {
	return render.FormPage{Frame: render.Frame{Locale: env.Locale, Assets: assets}, Sheet: sheet, Faults: sheet.Faults, Zone: env.Zone.String()}
}

func (v *visit) show(sheet *form.Sheet) {
	v.t.Helper()
	var out strings.Builder
	if err := render.Form(pageOf(v.env, sheet)).Render(context.Background(), &out); err != nil {
		v.t.Fatal(err)
	}
	v.sheet, v.html, v.Page = sheet, out.String(), pagetest.Parse(v.t, out.String())
}

// press presses a button that redraws the page.
func (v *visit) press(label string) {
	v.t.Helper()
	v.show(v.form.Draw(v.env, v.Press(label)))
}

// choose picks an option that changes the form, and updates it.
func (v *visit) choose(label string) {
	v.t.Helper()
	v.Pick(label)
	v.press("Update the form")
}

// send returns the answer, or shows the page that came in its place.
func (v *visit) send() *form.Answer {
	v.t.Helper()
	answer, sheet := v.form.Read(v.env, v.Submit())
	if answer == nil {
		v.show(sheet)
	}
	return answer
}

// answer sends a page that must be taken.
func (v *visit) answer() *jsontree.Value {
	v.t.Helper()
	if answer := v.send(); answer != nil {
		return answer.Data
	}
	v.t.Fatalf("refused: %q (revealed: %v)\n%s", faultTexts(v.sheet.Faults), v.sheet.Revealed, v.sheet.Outline())
	return nil
}

// sends checks the answer to the letter: key order and the spelling of numbers count.
func (v *visit) sends(want string) {
	v.t.Helper()
	if got := string(v.answer().JSON()); got != string(parse(v.t, want).JSON()) {
		v.t.Fatalf("got %s, want %s", got, want)
	}
}

// refuses checks that sending gives just these faults, each "pointer: message", and that the page shows them.
func (v *visit) refuses(want ...string) {
	v.t.Helper()
	if answer := v.send(); answer != nil {
		v.t.Fatalf("got %s, want the faults %q", answer.Data.JSON(), want)
	}
	if got := faultTexts(v.sheet.Faults); !slices.Equal(got, want) {
		v.t.Fatalf("got the faults %q, want %q\n%s", got, want, v.sheet.Outline())
	}
	for _, fault := range v.sheet.Faults {
		if !v.HasID(fault.ID) || strings.Count(v.Text(), fault.Message) < 2 {
			v.t.Errorf("%+v is not both in the summary and at a field: %s", fault, v.Text())
		}
	}
}

func faultTexts(faults []form.Fault) []string {
	var texts []string
	for _, f := range faults {
		if f.Message == "" {
			f.Message = "unknown"
		}
		texts = append(texts, f.Pointer+": "+f.Message)
	}
	return texts
}

// shows checks which labels the page has. One that starts with a minus must be missing.
func (v *visit) shows(labels ...string) {
	v.t.Helper()
	for _, label := range labels {
		if name, missing := strings.CutPrefix(label, "-"); v.Has(name) == missing {
			v.t.Fatalf("want %q of:\n%s", label, v.sheet.Outline())
		}
	}
}

func nodes(n *form.Node) []*form.Node {
	all := []*form.Node{n}
	for _, c := range n.Children {
		all = append(all, nodes(c)...)
	}
	return all
}
