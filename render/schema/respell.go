package schema

import (
	"slices"

	"sayso/render/jsontree"
)

// Respelled returns a parsed schema with the standard names for its keywords and types, for the checks
// that read what a schema says without compiling it. That is root itself, or a copy.
func Respelled(root *jsontree.Value) *jsontree.Value {
	if !mayNeedRespelling(root) {
		return root
	}
	copied := root.Clone()
	respell(copied)
	return copied
}

// mayNeedRespelling is false only where respell would change nothing. It follows no references, and so needs no index.
func mayNeedRespelling(s *jsontree.Value) bool {
	for _, m := range s.Members() {
		name := keywordName(m)
		switch {
		case name == "":
			continue
		case name != m.Key, m.Value.Is(jsontree.Null), name == "type" && kindOfType[m.Value.Str()] == 0:
			return true
		case name == "$ref", name == "$dynamicRef", name == "$recursiveRef":
			return true
		}
		for sub := range keywords[name].schemasIn(m.Value) {
			if mayNeedRespelling(sub) {
				return true
			}
		}
	}
	return false
}

func respell(root *jsontree.Value) {
	declared, _ := declaredDraft(root)
	n := newNormaliser(root, declared, Reading{})
	n.schema(root)
	n.settleRefSiblings()
	for _, s := range n.subschemas {
		for _, m := range slices.Clone(s.written.Members()) {
			_, isKeyword := keywords[m.Key]
			if isKeyword && s.given.Get(m.Key) == nil {
				s.written.Delete(m.Key)
			}
		}
		for _, m := range s.given.Members() {
			s.written.Set(m.Key, m.Value)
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
