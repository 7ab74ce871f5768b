package schema

import (
	"slices"

	"sayso/render/jsontree"
)

// applyNullable lets a schema with OpenAPI's "nullable": true take null, whatever else it says.
// Its authors mean that also beside an enum, a $ref or an allOf.
func (n *normaliser) applyNullable(s *subschema) {
	if !s.normal.Delete("nullable").True() {
		return
	}
	if typedKinds(s.normal)&nulls == 0 {
		s.normal.Set("type", stringList(append(s.normal.Get("type").Strings(), "null")))
	}
	if enum := s.normal.Get("enum"); enum != nil && !slices.ContainsFunc(enum.Items, func(v *jsontree.Value) bool { return v.Is(jsontree.Null) }) {
		s.normal.Set("enum", jsontree.NewArray(slices.Concat(enum.Items, []*jsontree.Value{{}})...))
	}
	// The other keywords that can refuse null go into one branch, beside a branch for null.
	flag := s.given.Get("nullable")
	notNull := n.invent(flag)
	for _, name := range []string{"const", "$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"} {
		if value := s.normal.Delete(name); value != nil {
			notNull.Set(name, value)
		}
	}
	if len(notNull.Members()) > 0 {
		null := n.invent(flag)
		null.Set("type", jsontree.NewString("null"))
		s.normal.Set("anyOf", jsontree.NewArray(notNull, null))
	}
}
