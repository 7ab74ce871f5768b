package schema

import "sayso/render/jsontree"

// Respell gives the keywords and types of a parsed schema their standard names, in place,
// for the checks that read what a schema says without compiling it.
func Respell(root *jsontree.Value) {
	declared, _ := declaredDraft(root)
	n := newNormaliser(root, declared, Reading{})
	n.schema(root)
	n.settleRefSiblings()
	for _, s := range n.subschemas {
		for _, name := range keywordNames {
			if s.given.Get(name) != nil {
				s.written.Set(name, s.given.Get(name))
			} else if s.written.Get(name) != nil {
				s.written.Delete(name)
			}
		}
		if types := s.normal.Get("type"); types != nil {
			s.written.Set("type", types)
		} else {
			s.written.Delete("type")
		}
	}
}

// DropDefaults takes the defaults out of a parsed schema, in place, so that its form starts with nothing but its prefill.
func DropDefaults(root *jsontree.Value) {
	declared, _ := declaredDraft(root)
	n := newNormaliser(root, declared, Reading{})
	n.schema(root)
	for _, s := range n.subschemas {
		s.written.Delete("default")
	}
}
