package locale

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// wording is a message in go-i18n's format: a string, or one for each plural form. That library
// only checks them, in tests. It runs text/template, whose reflection keeps every method of
// every type in the binary: 3 MB, on disk and in memory.
type wording struct{ Zero, One, Two, Few, Many, Other string }

func (m *wording) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, &m.Other)
	}
	type forms wording
	return json.Unmarshal(text, (*forms)(m))
}

// form returns the text for the argument named Count, or the general one.
func (m wording) form(lang language.Tag, pairs []any) string {
	count, ok := argument(pairs, "Count").(int)
	if !ok {
		return m.Other
	}
	form := plural.Cardinal.MatchPlural(lang, max(count, -count), 0, 0, 0, 0)
	if form == plural.Other && count != 0 && count%1_000_000 == 0 { // the Romance languages' rule is newer than x/text's tables
		form = plural.Many
	}
	return cmp.Or([...]string{plural.Zero: m.Zero, plural.One: m.One, plural.Two: m.Two, plural.Few: m.Few, plural.Many: m.Many}[form], m.Other)
}

func argument(pairs []any, name string) any {
	for i := 0; i+1 < len(pairs); i += 2 {
		if given, _ := pairs[i].(string); given == name {
			return pairs[i+1]
		}
	}
	return nil
}

// fill carries out a text's actions, which are {{.Name}} and {{if eq .Name number}}…{{end}}.
func fill(text string, pairs []any) string {
	if len(pairs) == 0 {
		return text
	}
	out := make([]byte, 0, 200)
	for {
		before, action, found := strings.Cut(text, "{{")
		out = append(out, before...)
		if !found {
			return string(out)
		}
		action, text, _ = strings.Cut(action, "}}")
		if name, ok := strings.CutPrefix(action, "."); ok {
			out = appendArgument(out, argument(pairs, name))
		} else if test, ok := strings.CutPrefix(action, "if eq ."); ok {
			name, want, _ := strings.Cut(test, " ")
			if fmt.Sprint(argument(pairs, name)) != want {
				_, text, _ = strings.Cut(text, "{{end}}")
			}
		}
	}
}

// appendArgument is fmt.Append, with a short way for the usual types.
func appendArgument(out []byte, value any) []byte {
	switch value := value.(type) {
	case string:
		return append(out, value...)
	case int:
		return strconv.AppendInt(out, int64(value), 10)
	}
	return fmt.Append(out, value)
}
