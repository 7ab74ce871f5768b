package form_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"sayso/render"
	"sayso/render/form"
)

// usualFields are schemas, each with a valid value.
var usualFields = [][2]string{
	{`{"type":"string","maxLength":80}`, `"Ada Lovelace"`},
	{`{"type":"string","format":"email"}`, `"ada@example.com"`},
	{`{"type":"integer","minimum":0,"maximum":120}`, `36`},
	{`{"enum":["red","green","blue"]}`, `"green"`},
	{`{"type":"boolean"}`, `true`},
}

// nullableFields are written as pydantic does.
var nullableFields = [][2]string{
	{`{"anyOf":[{"type":"string"},{"type":"null"}],"default":null,"title":"Some text"}`, `"Ada"`},
	{`{"anyOf":[{"type":"integer","minimum":0},{"type":"null"}],"default":null,"title":"A count"}`, `36`},
}

func wideForm(kinds [][2]string, fields int) (schema, answer string) {
	var properties, values []string
	for i := range fields {
		key, kind := fmt.Sprintf(`"field%d":`, i), kinds[i%len(kinds)]
		properties, values = append(properties, key+kind[0]), append(values, key+kind[1])
	}
	return object(strings.Join(properties, ","), "field0", "field1"), "{" + strings.Join(values, ",") + "}"
}

func bySize(b *testing.B, kinds [][2]string, run func(b *testing.B, schema, answer string)) {
	for _, fields := range []int{20, 200, 2000} {
		b.Run(fmt.Sprint(fields), func(b *testing.B) {
			b.ReportAllocs()
			schema, answer := wideForm(kinds, fields)
			run(b, schema, answer)
		})
	}
}

func BenchmarkCompile(b *testing.B)         { bySize(b, usualFields, compileOften) }
func BenchmarkCompileNullable(b *testing.B) { bySize(b, nullableFields, compileOften) }

func compileOften(b *testing.B, schema, _ string) {
	for b.Loop() {
		compile(b, schema)
	}
}

// BenchmarkDraw goes from the compiled form to the whole page's HTML.
func BenchmarkDraw(b *testing.B) {
	bySize(b, usualFields, func(b *testing.B, schema, _ string) {
		f, env := compile(b, schema), newEnv(b)
		for b.Loop() {
			if err := render.Form(pageOf(env, f.Draw(env, nil))).Render(context.Background(), io.Discard); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkDecode goes from a post with every field filled in to a validated answer.
func BenchmarkDecode(b *testing.B) {
	bySize(b, usualFields, func(b *testing.B, schema, answer string) {
		f, env := compile(b, schema), newEnv(b)
		post := open(b, schema, prefill(answer)).Submit()
		for b.Loop() {
			if got, sheet := f.Read(env, post); got == nil {
				b.Fatal(sheet.Faults)
			}
		}
	})
}

// BenchmarkSmallForm takes an answer to five fields through each step on its way.
func BenchmarkSmallForm(b *testing.B) {
	schema := object(`"name":{"type":"string","title":"Your name","maxLength":100},"email":{"type":"string","format":"email"},
		"size":{"enum":["small","medium","large"]},"quantity":{"type":"integer","minimum":1,"maximum":50},
		"notes":{"type":"string","description":"Anything that we should know","maxLength":2000}`, "name", "email", "size")
	notes := strings.Repeat("It goes to the 3rd floor, room 12, by the window; please ring Kim before you come. ", 11) + "Thanks."
	answer := `{"name":"Jordan Lee","email":"jordan@example.com","size":"small","quantity":2,"notes":"` + notes + `"}`
	v := open(b, schema, zone("Europe/Paris"))
	data := parse(b, answer)
	v.show(v.form.DrawAnswer(v.env, data))
	post := v.Submit()
	receipt := render.EndPage{
		Frame: render.Frame{Locale: v.env.Locale, Assets: assets, PrivacyURL: "/privacy"}, Title: "Which desk?", Requester: "Facilities",
		At: render.Moment{Time: v.env.Now.In(v.env.Zone)}, Answer: v.form.Review(v.env, data),
	}
	step := func(name string, succeeds func() bool) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if !succeeds() {
					b.Fatal("it failed")
				}
			}
		})
	}
	step("Compile", func() bool { _, err := form.Compile([]byte(schema)); return err == nil })
	step("Read", func() bool { got, _ := v.form.Read(v.env, post); return got != nil })
	step("Check", func() bool { got, _ := v.form.Check(v.env, data); return got != nil })
	step("Review", func() bool { return v.form.Review(v.env, data) != nil })
	step("Receipt", func() bool { return render.End(receipt).Render(context.Background(), io.Discard) == nil })
}
