// Package pagetest lets a test use a drawn page as a browser without JavaScript would.
package pagetest

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// Page is a parsed page, whose controls keep what the test enters.
type Page struct {
	t    testing.TB
	root *html.Node
}

// Parse reads a page.
func Parse(t testing.TB, source string) *Page {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return &Page{t, root}
}

// Text returns what a person could read, on one line.
func (p *Page) Text() string { return textOf(p.root) }

// In narrows the page to the fieldset whose legend begins with legend.
func (p *Page) In(legend string) *Page {
	p.t.Helper()
	return &Page{p.t, p.labelled("legend", legend).Parent}
}

// Has reports whether some control or group has this label.
func (p *Page) Has(label string) bool {
	return p.find("label", label) != nil || p.find("legend", label) != nil
}

// Fill types into the control with a label, or picks the option of a select with this text.
func (p *Page) Fill(label, text string) *Page {
	p.t.Helper()
	switch control := p.control(label); control.Data {
	case "textarea":
		control.FirstChild = &html.Node{Type: html.TextNode, Data: text, Parent: control}
	case "select":
		wanted := (&Page{p.t, control}).labelled("option", text)
		for option := range control.Descendants() {
			setAttr(option, "selected", "", option == wanted)
		}
	default:
		setAttr(control, "value", text, true)
	}
	return p
}

// Pick clicks the radio button or checkbox with a label.
func (p *Page) Pick(label string) *Page {
	p.t.Helper()
	control := p.control(label)
	ticked := attr(control, "type") == "radio" || !has(control, "checked")
	for other := range formOf(control).Descendants() {
		if attr(other, "type") == "radio" && attr(other, "name") == attr(control, "name") {
			setAttr(other, "checked", "", false)
		}
	}
	setAttr(control, "checked", "", ticked)
	return p
}

// Name returns what the control with a label posts under.
func (p *Page) Name(label string) string {
	p.t.Helper()
	return attr(p.control(label), "name")
}

// Value returns what the control with a label would post.
func (p *Page) Value(label string) string {
	p.t.Helper()
	value, _ := valueOf(p.control(label))
	return value
}

// Error returns the message beside the control or group with a label.
func (p *Page) Error(label string) string {
	p.t.Helper()
	field := p.find("legend", label)
	if field == nil {
		field = p.labelled("label", label)
	}
	for n := range field.Parent.ChildNodes() {
		if attr(n, "class") == "error" {
			return textOf(n)
		}
	}
	return ""
}

// Submit returns what pressing Enter in the first form posts.
func (p *Page) Submit() url.Values {
	p.t.Helper()
	return p.Press("")
}

// Press returns what the button with a label posts.
func (p *Page) Press(label string) url.Values {
	p.t.Helper()
	return postOf(p.labelled("button", label))
}

func postOf(button *html.Node) url.Values {
	post := url.Values{}
	for n := range formOf(button).Descendants() {
		if value, posted := valueOf(n); posted || n == button && has(n, "name") {
			post.Add(attr(n, "name"), value)
		}
	}
	return post
}

func (p *Page) control(label string) *html.Node {
	p.t.Helper()
	element := p.labelled("label", label)
	for n := range p.root.Descendants() {
		if id := attr(element, "for"); id != "" && attr(n, "id") == id || id == "" && n.Parent == element && n.Data == "input" {
			return n
		}
	}
	p.t.Fatalf("the label %q has no control", label)
	return nil
}

func (p *Page) labelled(tag, label string) *html.Node {
	p.t.Helper()
	n := p.find(tag, label)
	if n == nil {
		p.t.Fatalf("no %s %q in: %s", tag, label, p.Text())
	}
	return n
}

// find returns the first element with exactly this text, or with something in brackets after it.
func (p *Page) find(tag, label string) *html.Node {
	for n := range p.root.Descendants() {
		if n.Type != html.ElementNode || n.Data != tag || attr(n, "type") == "button" {
			continue
		}
		if text := textOf(n); text == label || strings.HasPrefix(text, label+" (") || tag == "button" && label == "" {
			return n
		}
	}
	return nil
}

// lineBreaks undoes how a textarea is posted.
var lineBreaks = strings.NewReplacer("\r\n", "\n")

func valueOf(n *html.Node) (value string, posted bool) {
	switch kind := attr(n, "type"); {
	case !has(n, "name") || has(n, "disabled") || kind == "file":
		return "", false
	case kind == "radio" || kind == "checkbox":
		if has(n, "checked") {
			return attr(n, "value"), true
		}
		return "", false
	case kind == "hidden":
		return strings.ReplaceAll(attr(n, "value"), "\n", "\r\n"), true
	case n.Data == "textarea" && n.FirstChild != nil:
		return strings.ReplaceAll(n.FirstChild.Data, "\n", "\r\n"), true
	case n.Data == "select":
		options := slices.DeleteFunc(slices.Collect(n.Descendants()), func(o *html.Node) bool { return o.Data != "option" || o.Type != html.ElementNode })
		return attr(options[max(0, slices.IndexFunc(options, func(o *html.Node) bool { return has(o, "selected") }))], "value"), true
	}
	return strings.NewReplacer("\r", "", "\n", "").Replace(attr(n, "value")), n.Data == "input" || n.Data == "textarea"
}

func formOf(n *html.Node) *html.Node {
	for n.Data != "form" && n.Parent != nil {
		n = n.Parent
	}
	return n
}

func textOf(root *html.Node) string {
	var words []string
	var visit func(*html.Node)
	visit = func(n *html.Node) {
		if n.Type == html.TextNode {
			words = append(words, strings.Fields(n.Data)...)
		}
		for child := range n.ChildNodes() {
			if !has(child, "hidden") {
				visit(child)
			}
		}
	}
	visit(root)
	return strings.Join(words, " ")
}

func has(n *html.Node, key string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
}

func attr(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func setAttr(n *html.Node, key, value string, present bool) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
	if present {
		n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
	}
}
