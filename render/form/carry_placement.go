package form

import (
	"slices"
	"strconv"
	"strings"

	"sayso/render/jsontree"
	"sayso/render/typed"
)

// place puts into a node those of the pieces that it can hold with their meaning unchanged.
func (c *carrier) place(pieces []piece, to *Node) {
	switch {
	case len(pieces) == 0 || to.ReadOnly:
	case to.Kind == List && len(to.field.prefix) == 0:
		c.placeInRows(pieces, to)
	case to.choice:
		c.placeInUnion(pieces, to)
	case to.Kind == Many || to.Kind == Ranked:
		c.placeAmongOptions(pieces, to)
	case len(pieces) > 1:
		c.placeJoined(pieces, to)
	default:
		if posted, fits := c.fit(pieces[0], to); fits {
			c.set(to, []string{posted})
			c.placed[pieces[0].key()] = true
		}
	}
}

func (c *carrier) placeInRows(pieces []piece, list *Node) {
	ids := make([]string, len(pieces))
	for i := range pieces {
		ids[i] = strconv.Itoa(i)
	}
	c.inputs.Set(list.ID+rowsSuffix, strings.Join(ids, " "))
	for i, row := range list.Children[:min(len(pieces), len(list.Children))] {
		c.place(pieces[i:i+1], row)
	}
}

// placeInUnion picks the constant that was entered, or else the only branch that is none.
func (c *carrier) placeInUnion(pieces []piece, union *Node) {
	question := union.Children[0]
	c.place(pieces, question)
	if c.placed[pieces[0].key()] {
		return
	}
	var open []string
	for i, o := range question.Options {
		if question.optionValue(i) == nil {
			open = append(open, o.Value)
		}
	}
	if len(open) != 1 {
		return
	}
	c.set(question, open)
	if branch := union.holders()[0]; branch != question {
		c.place(pieces, branch)
	}
}

func (c *carrier) placeAmongOptions(pieces []piece, to *Node) {
	var tokens []string
	for _, p := range pieces {
		if token, fits := c.fit(p, to); fits && !slices.Contains(tokens, token) {
			tokens, c.placed[p.key()] = append(tokens, token), true
		}
	}
	if tokens != nil {
		c.set(to, tokens)
	}
}

// placeJoined lists several pieces in a box for free text.
func (c *carrier) placeJoined(pieces []piece, to *Node) {
	isFreeText := to.Kind == Input && to.takesAnyText() && to.field.syntax == plainText && to.field.format == ""
	if !isFreeText || slices.ContainsFunc(pieces, func(p piece) bool { return p.node.Kind == File || hasLines(p.text) }) {
		return
	}
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i], c.placed[p.key()] = p.text, true
	}
	c.set(to, []string{strings.Join(texts, ", ")})
}

// fit returns what a control would post for a piece, and whether it can hold it.
func (c *carrier) fit(p piece, to *Node) (posted string, fits bool) {
	from := p.node
	switch {
	case from.Kind == File || to.Kind == File:
		return p.posted, from.Kind == to.Kind && (from.field.inline() || !to.field.inline()) && (p.posted != keptFile || from.ID == to.ID)
	case to.Widget == Checkbox: // a tick agrees to the words beside it, and to no others
		return to.Options[0].Value, from.Widget == Checkbox && from.Label == to.Label && from.Hint == to.Hint
	case len(to.Options) > 0:
		return optionFor(p, to)
	case to.Kind == Input:
		return c.textFor(p, to)
	}
	return "", false
}

// optionFor finds the option with a piece's value, or else the only one that its words name.
func optionFor(p piece, to *Node) (token string, found bool) {
	var named []string
	for i, o := range to.Options {
		value := to.optionValue(i)
		if value != nil && value.Equal(p.value) {
			return o.Value, true
		}
		if sameWords(p.text, o.Label) || value != nil && sameWords(p.text, value.Text) {
			named = append(named, o.Value)
		}
	}
	if len(named) != 1 {
		return "", false
	}
	return named[0], true
}

func sameWords(a, b string) bool { return strings.EqualFold(typed.Tidy(a), typed.Tidy(b)) }

// textFor returns what an Input shows for a piece.
func (c *carrier) textFor(p piece, to *Node) (text string, fits bool) {
	from := p.node
	wasTyped := from.Kind == Input && len(from.Options) == 0
	switch {
	case hasLines(p.text) && to.Widget != Textarea && to.Widget != JSONBox:
		return "", false
	case wasTyped && from.field.currency != to.field.currency && from.field.currency != "": // the same digits would be another sum
		return "", false
	case wasTyped && from.field.syntax == to.field.syntax && (from.Input().Type == to.Input().Type || to.field.syntax == plainText):
		return p.text, true // even if it is unfinished
	case to.field.syntax == plainText:
		return p.text, true
	}
	return c.convert(p, to)
}

// convert writes a piece in the syntax of an Input, if it can be read as such.
func (c *carrier) convert(p piece, to *Node) (text string, fits bool) {
	value := p.value
	if !value.Is(jsontree.Number) && !slices.Contains([]syntax{dateText, timeText, dateTimeText}, p.node.syntax()) {
		var problem string
		value, problem = c.read(to.field, purpose{}, typed.Tidy(p.text))
		if problem != "" {
			value = p.value // such as an option, whose label says more than its value
		}
	}
	text, shown := c.show(to.field, value)
	if !shown || text == "" {
		return "", false
	}
	_, problem := c.read(to.field, purpose{}, text)
	return text, problem == ""
}

// syntax is plainText for a control that is no Input.
func (n *Node) syntax() syntax {
	if n.Kind != Input {
		return plainText
	}
	return n.field.syntax
}
