package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/render/typed"
)

// checkedFormats are those that an answer must meet.
var checkedFormats = slices.Concat(slices.Sorted(maps.Keys(jsonschema.Formats)), slices.Sorted(maps.Keys(formats())))

// describingFormats choose a control or say how a value is stored, and nobody takes them for rules.
var describingFormats = strings.Fields(`binary color tel phone e164 password textarea multiline markdown html xml json json-string yaml csv sql
	int32 int64 float double decimal enum`)

var ownFormats = formats()

// formats returns the format checks that add to the validator's own, or replace them.
func formats() map[string]func(any) bool {
	ofString := func(check func(string) bool) func(any) bool {
		return func(v any) bool {
			s, ok := v.(string)
			return !ok || check(s)
		}
	}
	harmless := func(format string) func(any) bool {
		return ofString(func(s string) bool {
			return jsonschema.Formats[format](s) && !isScriptURL(s) && !strings.Contains(s, " ")
		})
	}
	return map[string]func(any) bool{
		"uri": harmless("uri"), "iri": harmless("iri"), "url": harmless("uri"),
		"uri-reference": harmless("uri-reference"), "iri-reference": harmless("iri-reference"),
		"idn-email":    ofString(isInternationalEmail),
		"idn-hostname": ofString(isInternationalHost),
		"tel":          ofString(typed.IsPhone), "phone": ofString(typed.IsPhone), "e164": ofString(typed.IsE164),
		"data-url": ofString(func(s string) bool { return strings.HasPrefix(s, "data:") && strings.Contains(s, ",") }),
		"regex": ofString(func(s string) bool {
			_, err := compilePattern(s, nil)
			return err == nil
		}),
	}
}

// Spells reports whether a text meets the standard format and the pattern of s, whatever else s asks.
func (s *Schema) Spells(text string) bool {
	check := jsonschema.Formats[s.Format]
	return (check == nil || check(text)) && (s.Pattern == nil || s.Pattern.Matches(text))
}

func isScriptURL(s string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(s), ":")
	return found && (scheme == "javascript" || scheme == "vbscript" || scheme == "data")
}

func isInternationalEmail(s string) bool {
	return jsonschema.Formats["email"](strings.Map(asLetter, s))
}

func isInternationalHost(s string) bool {
	return jsonschema.Formats["hostname"](strings.Map(asLetter, s))
}

// asLetter lets the checks for ASCII pass the letters of other scripts.
func asLetter(r rune) rune {
	if r > 0x7f {
		return 'a'
	}
	return r
}
