package form

import (
	"fmt"
	"slices"
	"strings"

	"sayso/render/jsontree"
)

// Check validates an answer that came as JSON, exactly as it is.
func (f *Form) Check(env Env, data *jsontree.Value) (answer *Answer, faults []Fault) {
	f.exclusive(func() {
		b := &binder{Env: env, exact: true}
		root := f.bind(b, data)
		if faults = b.check(root); len(faults) > 0 {
			return
		}
		if faults = b.guard(root, []*jsontree.Value{env.Prefill}); len(faults) > 0 {
			return
		}
		if !accepts([]*schema{f.graph.root}, data) { // with the values that guard put back
			faults = []Fault{{Message: b.Locale.T("error.combination")}}
			return
		}
		answer, faults = b.answer(root)
	})
	return answer, faults
}

// guard holds readOnly fields to their values, and puts back those left out.
// Rows can be moved and removed, so a row may match any of the prefill's.
func (b *binder) guard(n *Node, prefills []*jsontree.Value) []Fault {
	var faults []Fault
	if n.Kind == File && n.upload == nil && n.value.Str() != "" && n.field.format != "data-url" {
		return []Fault{{Pointer: n.pointer, Message: b.Locale.T("error.file.gone")}}
	}
	for _, c := range n.Children {
		if c.role == asEntry {
			c = c.Children[1]
		}
		var below []*jsontree.Value
		for _, prefill := range prefills {
			switch {
			case c.role == asItem:
				below = append(below, prefill.List()...)
			case c.role == asWhole:
				below = append(below, prefill)
			case prefill.Get(c.key) != nil:
				below = append(below, prefill.Get(c.key))
			}
		}
		if c.field == nil || !c.field.readOnly {
			faults = append(faults, b.guard(c, below)...)
			continue
		}
		if len(below) == 0 && c.field.fallback != nil {
			below = append(below, c.field.fallback)
		}
		switch {
		case c.value == nil && len(below) == 1 && n.role != asItem && n.value.Is(jsontree.Object):
			n.value.Set(c.key, below[0])
		case c.value == nil, len(below) == 0 && c.needed, slices.ContainsFunc(below, c.value.Equal):
		default:
			faults = append(faults, Fault{Pointer: c.pointer, Message: b.Locale.T("error.readOnly")})
		}
	}
	return faults
}

// CheckPrefill returns why env.Prefill cannot be drawn, and warnings about it.
// A prefill may be unfinished, or break a rule that the person can mend.
func (f *Form) CheckPrefill(env Env) (faults []Fault, warnings []Issue) {
	f.exclusive(func() {
		b := &binder{Env: env, exact: true}
		root := f.bind(b, env.Prefill)
		(&checker{byPath: map[string][]*Node{}}).index(root, "")
		for n := range root.all() {
			if n.field == nil || n.start == nil {
				continue
			}
			if why := b.misfit(n); why != "" && !slices.ContainsFunc(faults, func(f Fault) bool { return f.Pointer == n.pointer }) {
				faults = append(faults, Fault{Pointer: n.pointer, Message: why})
			}
			for _, key := range n.strays {
				faults = append(faults, Fault{Pointer: jsontree.Pointer(n.pointer, key), Key: key, Known: n.field.knownKeys()})
			}
			if n.Widget == Checkbox && n.start.True() {
				warnings = append(warnings, Issue{n.pointer, "This ticks a consent box for the person. Leave it out if their consent matters."})
			}
		}
		if f.graph.budget.spent() {
			faults = append(faults, Fault{Message: "The prefill makes the form too large to draw. Use fewer rows."})
		}
	})
	return faults, warnings
}

// misfit says why a node cannot show its start value, or returns "".
func (b *binder) misfit(n *Node) string {
	fl, v := n.field, n.start
	if accepts(fl.schemas, v) && n.Kind != File && len(v.List()) <= maxRows {
		return ""
	}
	_, shows := b.show(fl, v)
	switch {
	case len(v.List()) > maxRows:
		return fmt.Sprintf("This list has %d rows, and the limit is %d.", len(v.List()), maxRows)
	case n.ReadOnly && n.Kind != Group && n.Kind != List:
		return "This field is readOnly, so nobody could mend this value, which its schema refuses."
	case n.Kind == File && fl.format != "data-url":
		return "An upload cannot be prefilled. Leave this out."
	case n.Widget == Checkbox && v.Is(jsontree.Bool):
		return ""
	case fl.options != nil && n.Kind != List:
		given := []*jsontree.Value{v}
		if fl.kind == Many || fl.kind == Ranked {
			given = v.List()
		}
		if given != nil && every(given, func(v *jsontree.Value) bool { return findOption(fl.options, newOption(v).token) != nil }) || v.Is(jsontree.Array) && given == nil {
			return ""
		}
		return "Use the values that the schema lists: " + listed(fl.options) + "."
	case fl.types&typeOf(v) == 0 || fl.asks() && fl.types != tObject:
		return fmt.Sprintf("This is %s, and the field takes %s.", v.Kind, typeList(fl))
	case n.Kind == Input && !shows:
		return "Write this as RFC 3339 does, such as 2027-03-01, 09:30:00Z or 2027-03-01T09:30:00Z."
	case n.Kind == List && fl.item == nil && len(v.List()) > len(fl.prefix):
		return fmt.Sprintf("This list has room for %d items.", len(fl.prefix))
	}
	return ""
}

func listed(options []option) string {
	const most = 10
	var texts []string
	for _, o := range options[:min(len(options), most)] {
		texts = append(texts, string(o.value.JSON()))
	}
	if len(options) > most {
		texts = append(texts, "…")
	}
	return strings.Join(texts, ", ")
}

func typeList(fl *field) string {
	var names []string
	left := fl.types
	for _, t := range typeNames {
		if left&t.types == t.types && !fl.asks() {
			names, left = append(names, t.name), left&^t.types
		}
	}
	if names == nil {
		return "a value of one of its branches"
	}
	return "the type " + strings.Join(names, " or ")
}
