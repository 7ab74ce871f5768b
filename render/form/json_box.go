package form

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"sayso/render/jsontree"
	"sayso/render/typed"
)

// showJSON leaves the quotes off a text that would be read back without them.
func showJSON(v *jsontree.Value) string {
	if plain := typed.Tidy(v.Str()); plain != "" && plain == v.Text && !looksLikeJSON(plain) {
		return plain
	}
	out := jsontext.Value(v.JSON())
	_ = out.Indent(jsontext.WithIndent("  ")) // it is valid
	return string(out)
}

func looksLikeJSON(text string) bool {
	return strings.ContainsAny(text[:1], `{["`) || jsontext.Value(text).IsValid()
}

func (b *binder) readJSON(text string) (*jsontree.Value, string) {
	if !looksLikeJSON(text) {
		return jsontree.NewString(text), ""
	}
	v, err := b.typed.Parse([]byte(text))
	if b.typed.Spent() {
		return nil, b.Locale.T("error.complex")
	} else if err != nil {
		return nil, b.Locale.T("error.json")
	}
	return v, ""
}
