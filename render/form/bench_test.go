package form_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"sayso/render"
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
