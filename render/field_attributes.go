package render

import (
	"sayso/render/form"

	"github.com/a-h/templ"
)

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
	in, typed := n.Input(), n.Kind == form.Input && n.Widget != form.Select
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
	if n.Input().Currency != "" {
		ids = n.ID + "--unit " + ids
	}
	return ids
}
