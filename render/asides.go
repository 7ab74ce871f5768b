package render

import (
	"net/url"
	"strings"

	"sayso/render/form"
)

// InputAside carries, from one drawing to the next, something that was entered and has no field. It holds
// the label, a line break and the text. assets/static/draft.js writes it too.
const InputAside = "aside"

// ReadAsides returns those that a page posted.
func ReadAsides(post url.Values) (asides []form.Aside) {
	for _, posted := range post[InputAside] {
		posted = strings.ReplaceAll(strings.ToValidUTF8(posted, "\uFFFD"), "\r\n", "\n")
		label, text, _ := strings.Cut(posted, "\n")
		asides = append(asides, form.Aside{Label: label, Text: text})
	}
	return asides
}

func postedAside(a form.Aside) string {
	return strings.Join(strings.Fields(a.Label), " ") + "\n" + a.Text
}
