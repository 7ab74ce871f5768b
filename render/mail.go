package render

import (
	"slices"
	"strings"

	"github.com/a-h/templ"

	"sayso/render/locale"
)

// Mail is what a mail says. Every part but Subject and Lead may be empty.
type Mail struct {
	*locale.Locale
	Organization, Contact string
	Accent                string // #rrggbb
	Subject               string
	Greeting, Lead, Title string
	Facts                 []Fact
	Code                  string
	Action, URL           string
	Fine                  string
	OptOutURL             string
}

// Fact is a labelled value.
type Fact struct{ Label, Value string }

// Text returns the mail as plain text.
func (m Mail) Text() string {
	colon := m.T("page.colon")
	var facts []string
	for _, f := range m.Facts {
		facts = append(facts, f.Label+colon+" "+f.Value)
	}
	paragraphs := []string{m.Greeting, m.Lead, m.Code, m.Title, strings.Join(facts, "\n")}
	if m.URL != "" {
		paragraphs = append(paragraphs, m.Action+colon+"\n"+m.URL)
	}
	paragraphs = append(paragraphs, m.Fine, m.Organization)
	if m.Contact != "" {
		paragraphs = append(paragraphs, m.T("page.help")+" "+m.Contact)
	}
	if m.OptOutURL != "" {
		paragraphs = append(paragraphs, m.T("mail.optOut")+colon+"\n"+m.OptOutURL)
	}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n") + "\n"
}

// buttonStyle is inline like all of a mail's style, since mail programs drop style sheets.
func (m Mail) buttonStyle() templ.SafeCSS {
	accent := color{0x0b, 0x5f, 0xb8}
	if chosen, ok := parseColor(strings.TrimPrefix(m.Accent, "#")); ok {
		accent = chosen.legibleOn(dimmestLight, 0)
	}
	return templ.SafeCSS("display:inline-block;padding:13px 28px;border-radius:10px;font-weight:600;text-decoration:none;color:#ffffff;background:" + accent.String())
}
