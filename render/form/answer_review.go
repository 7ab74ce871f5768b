package form

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"sayso/render/jsontree"
	"sayso/render/locale"
	"sayso/render/schema"
	"sayso/render/typed"
)

// review turns each control into the text of its answer, and drops what was not answered.
func (b *binder) review(n *Node) {
	n.Optional, n.Hint, n.Note, n.Hidden, n.Add, n.Row = false, "", "", nil, nil, nil
	switch n.Kind {
	case Absent, Fixed:
	case Group, List:
		if n.Widget == Entry {
			key, value := n.Children[0], n.Children[1]
			n.Widget, n.Children = Bare, n.Children[1:]
			value.relabel(key.Text)
		}
		if last := len(n.Children) - 1; n.choice && n.Children[last].role == asWhole { // the value shows its branch
			n.Children[last].Label = n.Children[0].Label
			n.Children = n.Children[last:]
		}
		for _, c := range n.Children {
			b.review(c)
		}
		n.Children = slices.DeleteFunc(n.Children, func(c *Node) bool {
			return c.Kind == Absent || c.Text == "" && len(c.Children) == 0
		})
	default:
		n.Kind, n.Text = Fixed, b.answerText(n)
	}
}

func (b *binder) answerText(n *Node) string {
	var labels []string
	if n.Kind == Many || n.Kind == Ranked {
		for _, item := range n.value.List() {
			if o := findOption(n.field.options, schema.NewOption(item).Token); o != nil {
				labels = append(labels, b.optionLabel(*o, ""))
			}
		}
		return strings.Join(labels, "\n")
	}
	if o := n.chosen(); o != nil {
		return o.Label
	}
	if n.Kind != Input || n.Text == "" || !n.value.Is(jsontree.String) && n.field.currency == "" {
		return n.Text
	}
	if n.field.syntax == dateText {
		day, err := time.Parse(time.DateOnly, n.Text)
		if err == nil {
			return b.Locale.Date(day)
		}
	}
	if n.field.syntax == dateTimeText {
		moment, err := typed.Moment(n.value.Text, b.Zone)
		if err == nil {
			return b.Locale.Moment(moment.In(b.Zone))
		}
	}
	if n.field.format == "email" && typed.ReadableEmail(n.Text) != n.Text { // both, since other letters can look alike
		return typed.ReadableEmail(n.Text) + " (" + n.Text + ")"
	}
	if n.field.currency == "" {
		return strings.TrimSpace(n.Text)
	}
	return withCurrency(n.Text, n.value.Text, n.field.currency)
}

// Amount writes a JSON number as a review does. currency may be empty.
func Amount(words *locale.Locale, number, currency string) string {
	if currency == "" {
		return words.Number(number)
	}
	return withCurrency(words.Number(number), number, currency)
}

func withCurrency(shown, number, currency string) string {
	if oneDecimal.MatchString(number) { // money is not written so
		shown += "0"
	}
	return shown + " " + currency
}

var oneDecimal = regexp.MustCompile(`^-?\d+\.\d$`)
