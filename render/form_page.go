package render

import (
	"slices"
	"unicode"

	"sayso/render/form"
	"sayso/render/locale"
)

const longForm = 10 // fields

// contents is what a form has in it.
type contents struct {
	fields         int
	files, buttons bool
	sections       []*form.Node
}

func contentsOfForm(n *form.Node) (has contents) {
	var visit func(*form.Node)
	visit = func(n *form.Node) {
		if n.Widget == form.Section {
			has.sections = append(has.sections, n)
		} else if n.Kind != form.Absent && len(n.Children) == 0 {
			has.fields++
		}
		has.files = has.files || n.Kind == form.File
		has.buttons = has.buttons || n.Add != nil || n.Row != nil || n.Reshapes
		for _, child := range n.Children {
			visit(child)
		}
	}
	visit(n)
	return has
}

func (c contents) long() bool { return c.fields >= longForm || len(c.sections) > 1 }

func (p FormPage) title() string {
	if len(p.Faults) > 0 {
		return p.T("page.errorTitle", "Title", p.Title)
	}
	return p.Title
}

// summaryHeadings has the heading for each count of faults from one up, for the script to count down by.
func (p FormPage) summaryHeadings() []string {
	headings := make([]string, len(p.Faults))
	for i := range headings {
		headings[i] = p.T("page.problems", "Count", i+1)
	}
	return headings
}

// focus returns the id of what the person should look at next, or "".
func (p FormPage) focus() string {
	switch {
	case p.Notice != "":
		return "notice"
	case len(p.Faults) > 0:
		return "summary"
	case p.Decline != nil && p.Decline.Error != "":
		return InputComment
	}
	return p.Sheet.Focus
}

// zonesWith returns the zones to pick from. A browser may report one by an older name.
func zonesWith(zone string) []string {
	var zones []string
	for _, z := range locale.Zones() {
		zones = append(zones, z.Code)
	}
	if zone != "" && !slices.Contains(zones, zone) {
		zones = slices.Insert(zones, 0, zone)
	}
	return zones
}

func initial(name string) string {
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return string(unicode.ToUpper(r))
		}
	}
	return "·"
}
