package form

import (
	"iter"
	"slices"
	"time"

	"sayso/render/locale"
)

// survey refuses a form that cannot be drawn, and collects the warnings of
// every field that an answer could bring up.
func (f *Form) survey() (refusal *SchemaError) {
	f.exclusive(func() {
		if refusal = f.tryDrawing(); refusal != nil {
			return
		}
		f.keys = map[string]bool{}
		s := surveyor{Form: f, visited: map[string]bool{}}
		s.visit(setOf(f.graph.root), true)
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
			return refuse(n.field.pointer(), "This requires itself, so no answer could ever end. Make the field optional, or put it in an array.")
		}
	}
	switch {
	case fields > maxFields || b.nodes > maxNodes:
		return refuse("", "The form has more than %d fields on its page, which is the limit. Split it over several requests.", maxFields)
	case b.bytes > maxPage:
		return refuse("", "The form's options and texts come to more than %s on its page, which is the limit. Split it over several requests.", SizeText(maxPage))
	case f.graph.budget.spent():
		return refuse("", slowAdvice)
	}
	return impossible(root)
}

// impossible finds a field that must be answered and cannot be.
func impossible(n *Node) *SchemaError {
	if !n.needed || n.field.blank != nil {
		return nil
	}
	if n.Kind == Absent && n.value == nil {
		return refuse(n.field.pointer(), "An answer is required here, but the schema allows no value. Check for an empty enum, or types that contradict each other.")
	}
	if n.Kind == List && n.field.minItems > maxRows+len(n.field.prefix) {
		return refuse(n.field.pointer(), "This requires %d items, and a list can have %d rows.", n.field.minItems, maxRows)
	}
	if len(n.field.forks) > 0 { // other answers may lift the demand
		return nil
	}
	for _, c := range n.Children {
		if refusal := impossible(c); refusal != nil {
			return refusal
		}
	}
	return nil
}

// surveyor visits each outcome of each fork, but not their combinations.
type surveyor struct {
	*Form
	visited map[string]bool
}

func (s surveyor) visit(at set, top bool) {
	if s.visited[at.key] || s.graph.budget.spent() {
		return
	}
	s.visited[at.key] = true
	fl := s.field(at)
	s.warnOf(fl)
	s.visitBelow(fl, top)
	for o := range fl.shapes() {
		if fl.types == tObject {
			s.visitAdded(fl, o, top)
		} else {
			s.visit(at.with(o.schemas...), top)
		}
	}
}

func (s surveyor) warnOf(fl *field) {
	for _, text := range fl.warnings {
		s.warn(fl, text)
	}
	if fl.widget == JSONBox {
		s.warn(fl, "This has no type or shape, so the person gets a box for JSON. Give it a type, properties or an enum.")
	}
	if stated := annotation(fl.parts, "default"); stated != nil && fl.fallback == nil && !isBlank(stated) {
		s.warn(fl, "The default is not valid under its own schema, so it is not used.")
	}
}

// shapes yields the outcomes of the field's forks that may draw something.
func (fl *field) shapes() iter.Seq[outcome] {
	return func(yield func(outcome) bool) {
		for _, k := range fl.forks {
			for _, o := range k.outcomes {
				if o.value == nil && len(o.schemas) > 0 && !yield(o) {
					return
				}
			}
		}
	}
}

// visitAdded visits the fields that an outcome adds to an object, without
// merging it with all of that object.
func (s surveyor) visitAdded(base *field, o outcome, top bool) {
	added := s.field(setOf(o.schemas...).with(s.graph.ofType[tObject]))
	if s.visited[added.key] {
		return
	}
	s.visited[added.key] = true
	for _, m := range added.members {
		s.noteKey(m.key, top)
		switch {
		case base.byKey[m.key] != nil:
		case m.listed():
			s.visit(m.set, false)
		case !base.mayDescribe(m.key):
			s.visitPart(base, m.set)
		}
	}
	for inner := range added.shapes() {
		s.visitAdded(base, inner, top)
	}
}

func (s surveyor) visitBelow(fl *field, top bool) {
	if fl.kind == Group {
		for _, m := range fl.members {
			s.noteKey(m.key, top)
			if !fl.awaitsBranch(m) {
				s.visitPart(fl, m.set)
			}
		}
		if fl.entries && len(fl.members) == 0 && len(fl.forks) == 0 {
			s.visitPart(fl, s.entry(fl, ""))
		}
	}
	for _, item := range fl.prefix {
		s.visitPart(fl, item)
	}
	if fl.kind == List && fl.item != nil {
		s.visitPart(fl, *fl.item)
	}
}

// visitPart blames the parent for a part that the schema does not spell out at all.
func (s surveyor) visitPart(parent *field, part set) {
	if len(part.schemas) == 1 && part.schemas[0] == s.graph.anything {
		s.warn(parent, "Some values in this have no type or shape, so the person gets a box for JSON. Describe its properties or items.")
		return
	}
	s.visit(part, false)
}

func (s surveyor) noteKey(key string, top bool) {
	if top {
		s.keys[key] = true
	}
}

func (s surveyor) warn(fl *field, text string) {
	const most = 20
	if issue := (Issue{fl.pointer(), text}); len(s.warnings) < most && !slices.Contains(s.warnings, issue) {
		s.warnings = append(s.warnings, issue)
	}
}
