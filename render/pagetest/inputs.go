package pagetest

import (
	"net/url"
	"slices"

	"golang.org/x/net/html"
)

// Entered returns what each control that a person can see and change holds, by
// its name. Radio buttons and boxes of which none is ticked have no values.
func (p *Page) Entered() url.Values {
	entered := url.Values{}
	for n := range p.root.Descendants() {
		if !changeable(n) {
			continue
		}
		name := attr(n, "name")
		values := entered[name]
		if value, posted := valueOf(n); posted {
			values = append(values, value)
		}
		entered[name] = values
	}
	return entered
}

// Enter makes the controls that a person can change hold values, as far as
// they can. Those that values does not name stay as they are.
func (p *Page) Enter(values url.Values) *Page {
	for _, n := range slices.Collect(p.root.Descendants()) {
		wanted, named := values[attr(n, "name")]
		if !named || !changeable(n) {
			continue
		}
		switch kind, text := attr(n, "type"), values.Get(attr(n, "name")); {
		case kind == "radio" || kind == "checkbox":
			setAttr(n, "checked", "", slices.Contains(wanted, attr(n, "value")))
		case n.Data == "select":
			for option := range n.Descendants() {
				setAttr(option, "selected", "", attr(option, "value") == text)
			}
		case n.Data == "textarea":
			n.FirstChild = &html.Node{Type: html.TextNode, Data: lineBreaks.Replace(text), Parent: n}
		default:
			setAttr(n, "value", text, true)
		}
	}
	return p
}

// PressValue returns what the button that posts this value posts.
func (p *Page) PressValue(value string) url.Values {
	p.t.Helper()
	for n := range p.root.Descendants() {
		if n.Data == "button" && attr(n, "value") == value {
			return postOf(n)
		}
	}
	p.t.Fatalf("no button posts %q in: %s", value, p.Text())
	return nil
}

// HasID reports whether a link to #id would lead somewhere.
func (p *Page) HasID(id string) bool {
	for n := range p.root.Descendants() {
		if attr(n, "id") == id {
			return true
		}
	}
	return false
}

func changeable(n *html.Node) bool {
	control := n.Type == html.ElementNode && (n.Data == "input" || n.Data == "select" || n.Data == "textarea")
	kind := attr(n, "type")
	return control && has(n, "name") && kind != "hidden" && kind != "file" && !has(n, "disabled") && !has(n, "readonly")
}
