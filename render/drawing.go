package render

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sayso/render/form"
	"sayso/render/locale"

	"github.com/a-h/templ"
)

const (
	longForm = 10 // fields
	longList = 12 // options
)

// drawing is what every field of a page needs to know.
type drawing struct {
	*locale.Locale
	path     string
	focus    string
	sections []*form.Node
}

// contents is what a form has in it.
type contents struct {
	fields         int
	files, buttons bool
	sections       []*form.Node
}

func survey(n *form.Node) (has contents) {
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

func (d drawing) step(section *form.Node) string {
	return d.T("page.section", "Number", slices.Index(d.sections, section)+1, "Total", len(d.sections))
}

// isSingle is true of a node that is one element with a label, rather than a set of them.
func isSingle(n *form.Node) bool {
	return n.Kind == form.File || n.Widget == form.Select || n.Kind == form.Input && len(n.Options) == 0
}

// hasAfter spares most fields a component, each of which costs about as much as their markup.
func hasAfter(n *form.Node) bool { return n.Hidden != nil || n.Row != nil || n.Reshapes }

func searchable(n *form.Node) bool { return len(n.Options) > longList && !n.ReadOnly }

// searchNames returns the file with other names for a list's options, or "".
func searchNames(n *form.Node) string {
	const sample = 100
	labels := make([]string, min(len(n.Options), sample))
	for i := range labels {
		labels[i] = n.Options[i].Label
	}
	return locale.SearchNames(labels)
}

// attributes are those of a node's one control.
func (d drawing) attributes(n *form.Node) templ.OrderedAttributes {
	list := append(make(templ.OrderedAttributes, 0, 8), attribute("id", n.ID), attribute("name", n.Name), attribute("aria-describedby", describedBy(n)))
	text := func(name, value string) {
		if value != "" {
			list = append(list, attribute(name, value))
		}
	}
	flag := func(name string, set bool) {
		if set {
			list = append(list, attribute(name, true))
		}
	}
	in, typed := n.Input, n.Kind == form.Input && n.Widget != form.Select
	if typed && n.Widget != form.Textarea && n.Widget != form.JSONBox {
		text("type", in.Type)
	}
	if typed {
		text("inputmode", in.Mode)
		text("placeholder", in.Placeholder)
		text("min", in.Min)
		text("max", in.Max)
		text("step", in.Step)
		text("data-invalid", n.Invalid)
		text("data-part", in.Part)
	}
	text("autocomplete", in.Autocomplete)
	text("data-missing", n.Missing)
	if in.Verbatim {
		list = append(list, attribute("autocapitalize", "none"), attribute("spellcheck", "false"))
	}
	if n.Error != "" {
		text("aria-invalid", "true")
	}
	flag("required", n.Missing != "")
	flag("readonly", n.ReadOnly && typed)
	flag("disabled", n.ReadOnly && !typed)
	flag("data-reshapes", n.Reshapes)
	flag("autofocus", n.ID == d.focus)
	return list
}

// setAttributes are those of a node's fieldset.
func (d drawing) setAttributes(n *form.Node) templ.OrderedAttributes {
	class := "field"
	switch {
	case n.Widget == form.DateRange || n.Widget == form.Location || n.Widget == form.Entry:
		class = "group " + string(n.Widget)
	case n.Kind == form.List:
		class = "group list"
	case n.Kind == form.Group:
		class = "group"
	}
	list := templ.OrderedAttributes{attribute("id", n.ID), attribute("class", class), attribute("aria-describedby", describedBy(n)), attribute("tabindex", "-1")}
	if n.ID == d.focus {
		list = append(list, attribute("autofocus", true))
	}
	if n.Missing != "" {
		list = append(list, attribute("role", "radiogroup"), attribute("aria-required", "true"))
	}
	return list
}

func attribute(name string, value any) templ.KeyValue[string, any] { return templ.KV(name, value) }

func describedBy(n *form.Node) string {
	ids := n.ID + "--error"
	if n.Hint != "" || n.Note != "" {
		ids = n.ID + "--hint " + ids
	}
	if n.Input.Currency != "" {
		ids = n.ID + "--unit " + ids
	}
	return ids
}

func hintText(n *form.Node) string { return strings.TrimSpace(n.Hint + "\n" + n.Note) }

func look(n *form.Node) string {
	switch n.Widget {
	case form.Chips, form.Slots, form.YesNo, form.Rating:
		return string(n.Widget)
	default:
		return "list"
	}
}

func choiceType(n *form.Node) string {
	if n.Kind == form.Many {
		return "checkbox"
	}
	return "radio"
}

// dayOf returns the heading that a time slot stands under.
func dayOf(n *form.Node, slot form.Option) (day string) {
	for _, o := range n.Options {
		day = cmp.Or(o.Heading, day)
		if o.Value == slot.Value {
			break
		}
	}
	return day
}

func rankText(o form.Option) string {
	if !o.Chosen {
		return ""
	}
	return strconv.Itoa(o.Rank)
}

// sliderStep gives a number with no step of its own about a hundred round ones.
func sliderStep(n *form.Node) string {
	if n.Input.Step != "any" {
		return n.Input.Step
	}
	low, _ := strconv.ParseFloat(n.Input.Min, 64)
	high, _ := strconv.ParseFloat(n.Input.Max, 64)
	return "1e" + strconv.Itoa(int(math.Floor(math.Log10(max(high-low, 1e-9))))-2)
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

// contactURL returns where a contact leads, if it is an address or a URL.
func contactURL(contact string) string {
	switch {
	case strings.ContainsAny(contact, " <"):
	case strings.HasPrefix(contact, "https://"), strings.HasPrefix(contact, "http://"):
		return contact
	case strings.Contains(contact, "@"):
		return "mailto:" + strings.TrimPrefix(contact, "mailto:")
	}
	return ""
}
