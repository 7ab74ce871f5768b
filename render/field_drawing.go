package render

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"sayso/render/form"
	"sayso/render/locale"
)

const longList = 12 // options

// drawing is what every field of a page needs to know.
type drawing struct {
	*locale.Locale
	path     string
	focus    string
	sections []*form.Node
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
	if n.Input().Step != "any" {
		return n.Input().Step
	}
	low, _ := strconv.ParseFloat(n.Input().Min, 64)
	high, _ := strconv.ParseFloat(n.Input().Max, 64)
	return "1e" + strconv.Itoa(int(math.Floor(math.Log10(max(high-low, 1e-9))))-2)
}
