package form

import (
	"iter"
	"slices"
)

// warningCollector visits each outcome of each fork, but not their combinations.
type warningCollector struct {
	*Form
	visited map[string]bool
}

func (s warningCollector) visit(at set, top bool) {
	if s.visited[at.key] || s.graph.Budget.Spent() {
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

func (s warningCollector) warnOf(fl *field) {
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
func (s warningCollector) visitAdded(base *field, o outcome, top bool) {
	added := s.field(setOf(o.schemas...).with(s.graph.OfType("object")))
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

func (s warningCollector) visitBelow(fl *field, top bool) {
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
func (s warningCollector) visitPart(parent *field, part set) {
	if len(part.schemas) == 1 && part.schemas[0] == s.graph.Anything {
		s.warn(parent, "Some values in this have no type or shape, so the person gets a box for JSON. Describe its properties or items.")
		return
	}
	s.visit(part, false)
}

func (s warningCollector) noteKey(key string, top bool) {
	if top {
		s.keys[key] = true
	}
}

func (s warningCollector) warn(fl *field, text string) {
	const most = 20 // beside those of reading the schema
	issue := Issue{Pointer: fl.pointer(), Detail: text}
	if len(s.warnings) < len(s.graph.Warnings)+most && !slices.Contains(s.warnings, issue) {
		s.warnings = append(s.warnings, issue)
	}
}
