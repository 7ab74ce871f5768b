package form

import (
	"cmp"
	"strings"

	"sayso/render/jsontree"
	"sayso/render/typed"
)

// textSpellings returns what a text in a field may mean, the likeliest reading first.
func (fl *field) textSpellings(use purpose, text string) []string {
	var spellings []string
	switch cmp.Or(fl.format, use.autocomplete) {
	case "email", "idn-email":
		spellings = typed.Email(text)
	case "uri", "url", "iri":
		spellings = typed.URL(text)
	case "hostname", "idn-hostname":
		spellings = typed.Host(text)
	case "tel", "phone", "e164":
		spellings = append(typed.Phone(text), typed.Plain(text)) // a field that is only named so takes any text
	case "uuid", "ipv4", "ipv6":
		spellings = []string{typed.Plain(text), strings.ToLower(typed.Plain(text))}
	case "postal-code":
		spellings = []string{typed.Plain(text)}
	default:
		spellings = []string{text}
		if fl.takesCode(use) && !hasLines(text) {
			spellings = []string{typed.WithoutStrayMarks(text)}
		}
	}
	if fl.matches(spellings[0]) {
		return spellings
	}
	return append(append(spellings, typed.Code(text)...), text) // the pattern may want narrow characters, or capitals
}

// isFreeText reports whether a browser sends an input's text as it stands, but for the kind of its line breaks.
func (n *Node) isFreeText() bool {
	return n.field.syntax == plainText && len(n.Options) == 0
}

var toLineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// survivesEditing is false of a text with a NUL, or with line breaks of several kinds, since a browser would change those.
func survivesEditing(text string) bool {
	breaks := strings.Count(text, "\r\n")
	isUniform := strings.Count(text, "\r") == breaks && (breaks == 0 || strings.Count(text, "\n") == breaks)
	return isUniform && !strings.Contains(text, "\x00")
}

// readVerbatim keeps the kind of line break that the text was given with.
func (n *Node) readVerbatim(p position, shown string) {
	text := toLineFeeds.Replace(n.Text)
	switch {
	case text == "" && shown == "":
	case text == "" && (!p.required || p.row):
		n.touched = true // or a value of nothing but spaces would be kept
	case text == toLineFeeds.Replace(shown):
		n.value, n.touched = p.start, p.prefilled
	case strings.Contains(shown, "\r\n"):
		n.value, n.touched = jsontree.NewString(strings.ReplaceAll(text, "\n", "\r\n")), true
	default:
		n.value, n.touched = jsontree.NewString(text), true
	}
}

// takesCode reports whether a text field is for something other than prose, which keeps its invisible marks.
func (fl *field) takesCode(use purpose) bool {
	prose := fl.widget == Textarea || use.long
	return !prose && (use.code || fl.format != "" || fl.hasPattern())
}
