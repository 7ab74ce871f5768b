package secretcheck

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// shape is the set of things that a schema lets a person fill in. A list has
// the shape of its items. A choice, a date or a boolean has none.
type shape uint8

const (
	freeText shape = 1 << iota
	freeDigits
	group

	closed   shape = 0
	anything       = freeText | freeDigits | group
)

// The shortest secret is a card's security code.
const (
	shortestLength = 3
	leastMaximum   = 999
)

var (
	closedFormats = []string{"date", "time", "date-time", "duration", "email", "idn-email", "uri", "color", "ipv4", "ipv6"}
	closedWidgets = []string{"color", "country", "language", "timezone"}
)

// holds reports whether a secret of kind k fits.
func (s shape) holds(k kind) bool {
	return s&freeText != 0 || s&freeDigits != 0 && k != apiKey && k != privateKey && k != recoveryPhrase
}

// shapeOf works each schema out once, and takes a loop to allow anything.
func (c *checker) shapeOf(p place) shape {
	if s, ok := c.shapes[p.Value]; ok {
		return s
	}
	c.shapes[p.Value] = anything
	s := c.ownShape(p)
	if target, ok := c.references.target(p.Value); ok {
		s &= c.shapeOf(target)
	}
	for _, part := range p.schemas("allOf") {
		s &= c.shapeOf(part)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		s &= c.shapeOfAny(p.schemas(keyword))
	}
	c.shapes[p.Value] = s
	return s
}

func (c *checker) shapeOfAny(branches []place) shape {
	if len(branches) == 0 {
		return anything
	}
	s := closed
	for _, branch := range branches {
		s |= c.shapeOf(branch)
	}
	return s
}

func (c *checker) ownShape(p place) shape {
	isSchema := p.Is(jsontree.Object) || p.True()
	isShown := p.Get("readOnly").True() && p.Get("properties") == nil
	if !isSchema || isShown || p.Get("enum") != nil || p.Get("const") != nil || hasClosedControl(p) {
		return closed
	}
	s := closed
	for _, name := range typesOf(p) {
		name = strings.ToLower(name) // Gemini writes STRING
		switch {
		case name == "string" && !below(p.Get("maxLength"), shortestLength):
			s |= freeText
		case (name == "number" || name == "integer") && !below(p.Get("maximum"), leastMaximum):
			s |= freeDigits
		case name == "object":
			s |= group
		case name == "array":
			s |= c.shapeOfAny(p.schemas("items", "prefixItems"))
		}
	}
	return s
}

// typesOf returns the types that a schema names, or else implies.
func typesOf(p place) []string {
	switch {
	case p.Get("type") != nil:
		return p.Get("type").Strings()
	case p.Get("properties") != nil:
		return []string{"object"}
	case p.Get("items") != nil:
		return []string{"array"}
	}
	return []string{"string", "number", "object"}
}

// hasClosedControl reports whether a format or a widget leaves no room for a
// secret. Either is ignored on a type that it does not fit.
func hasClosedControl(p place) bool {
	if name := strings.ToLower(p.Get("type").Str()); name != "" && name != "string" {
		return false
	}
	widget := cmp.Or(p.Get("x-sayso").Get("widget").Str(), p.Get("x-runitby").Get("widget").Str())
	return p.Get("properties") == nil && (slices.Contains(closedFormats, p.Get("format").Str()) || slices.Contains(closedWidgets, widget))
}

// below reports whether v is a number less than limit.
func below(v *jsontree.Value, limit float64) bool {
	if !v.Is(jsontree.Number) {
		return false
	}
	n, err := strconv.ParseFloat(v.Text, 64)
	return err == nil && n < limit
}
