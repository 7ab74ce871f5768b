package schema

import "sayso/render/jsontree"

// unquoteEnum reads {"type": "INTEGER", "enum": ["1", "2"]}: Gemini's API takes only strings in an enum.
func unquoteEnum(s *subschema) {
	kinds := typedKinds(s.normal)
	if s.normal.Get("enum") == nil || kinds&texts != 0 {
		return
	}
	values := jsontree.NewArray()
	for _, v := range s.normal.Get("enum").Items {
		if plain := unquoted(v); kinds&(1<<plain.Kind) != 0 {
			v = plain
		}
		values.Items = append(values.Items, v)
	}
	s.normal.Set("enum", values)
}

// orderProperties puts the fields that propertyOrdering names first, in its order.
func orderProperties(s *subschema) {
	properties, order := s.normal.Get("properties"), s.given.Get("propertyOrdering")
	if properties == nil || order == nil {
		return
	}
	ordered := jsontree.NewObject()
	for _, key := range order.Strings() {
		if field := properties.Get(key); field != nil {
			ordered.Set(key, field)
		}
	}
	for _, m := range properties.Members() {
		ordered.Set(m.Key, m.Value)
	}
	s.normal.Set("properties", ordered)
}
