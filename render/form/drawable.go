package form

import (
	"time"

	"sayso/render/locale"
	"sayso/render/schema"
)

// inspect refuses a form that cannot be drawn, and collects the warnings of
// every field that an answer could bring up.
func (f *Form) inspect() (refusal *SchemaError) {
	f.exclusive(func() {
		refusal = f.tryDrawing()
		if refusal != nil {
			refusal.TimedOut = f.graph.Budget.TimedOut()
			return
		}
		f.keys = map[string]bool{}
		s := warningCollector{Form: f, visited: map[string]bool{}}
		s.visit(f.root, true)
	})
	return refusal
}

func (f *Form) tryDrawing() *SchemaError {
	b := &binder{Env: Env{Locale: locale.Mute(), Zone: time.UTC}}
	root := f.bind(b, nil)
	fields := 0
	for n := range root.all() {
		if n.Kind != Absent && n.Kind != Group && n.Kind != List {
			fields++
		}
		if n.needed && n.field != nil && n.field.recursive && n.Kind == Absent {
			return schema.Refuse(n.field.pointer(), "This requires itself, so no answer could ever end. Make the field optional, or put it in an array.")
		}
	}
	switch {
	case fields > maxFields || b.nodes > maxNodes:
		return schema.Refuse("", "The form has more than %d fields on its page, which is the limit. Split it over several requests.", maxFields)
	case b.bytes > maxPage:
		return schema.Refuse("", "The form's options and texts come to more than %s on its page, which is the limit. Split it over several requests.", SizeText(maxPage))
	case f.graph.Budget.Spent():
		return f.graph.Budget.TooSlow()
	}
	return refuseImpossible(root)
}

// refuseImpossible finds a field that must be answered and cannot be.
func refuseImpossible(n *Node) *SchemaError {
	if !n.needed || n.field.blank != nil {
		return nil
	}
	if n.Kind == Absent && n.value == nil {
		return schema.Refuse(n.field.pointer(), "An answer is required here, but the schema allows no value. Check for types, or a type and an enum, that contradict each other.")
	}
	if n.Kind == List && n.field.minItems > maxRows+len(n.field.prefix) {
		return schema.Refuse(n.field.pointer(), "This requires %d items, and a list can have %d rows.", n.field.minItems, maxRows)
	}
	if len(n.field.forks) > 0 { // other answers may lift the demand
		return nil
	}
	for _, c := range n.Children {
		if refusal := refuseImpossible(c); refusal != nil {
			return refusal
		}
	}
	return nil
}
