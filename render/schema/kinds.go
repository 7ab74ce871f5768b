package schema

import (
	"slices"

	"sayso/render/jsontree"
)

// kindSet is a set of the kinds of JSON value.
type kindSet uint8

const (
	nulls    kindSet = 1 << jsontree.Null
	booleans kindSet = 1 << jsontree.Bool
	numbers  kindSet = 1 << jsontree.Number
	texts    kindSet = 1 << jsontree.String
	arrays   kindSet = 1 << jsontree.Array
	objects  kindSet = 1 << jsontree.Object

	allKinds = nulls | booleans | numbers | texts | arrays | objects
)

var kindOfType = map[string]kindSet{
	"null": nulls, "boolean": booleans, "integer": numbers, "number": numbers, "string": texts, "array": arrays, "object": objects,
}

// typedKinds returns what the type of a normalised schema allows.
func typedKinds(s *jsontree.Value) kindSet {
	types := s.Get("type")
	if types == nil {
		return allKinds
	}
	var kinds kindSet
	for _, name := range oneOrMany(types) {
		kinds |= kindOfType[name.Text]
	}
	return kinds
}

// listedValues returns a schema's const or enum, or nil.
func listedValues(s *jsontree.Value) []*jsontree.Value {
	if only := s.Get("const"); only != nil {
		return []*jsontree.Value{only}
	}
	return s.Get("enum").List()
}

// listedKinds returns what a schema's const or enum allows.
func listedKinds(s *jsontree.Value) kindSet {
	values := listedValues(s)
	if values == nil {
		return allKinds
	}
	var kinds kindSet
	for _, v := range values {
		kinds |= 1 << v.Kind
	}
	return kinds
}

// possibleKinds returns what a normalised schema may allow, going by all that it pulls in.
func (n *normaliser) possibleKinds(s *jsontree.Value, known map[*jsontree.Value]kindSet) kindSet {
	if kinds, ok := known[s]; ok {
		return kinds
	}
	known[s] = allKinds // in case it leads back here
	kinds := typedKinds(s) & listedKinds(s)
	for _, part := range n.pulledIn(s) {
		kinds &= n.possibleKinds(part, known)
	}
	for _, union := range unionsOf(s) {
		var some kindSet
		for _, branch := range union.Items {
			some |= n.possibleKinds(branch, known)
		}
		kinds &= some
	}
	known[s] = kinds
	return kinds
}

// pulledIn returns the schemas in the $ref and allOf of a normalised one.
func (n *normaliser) pulledIn(s *jsontree.Value) []*jsontree.Value {
	parts := s.Get("allOf").List()
	if ref := s.Get("$ref"); ref != nil {
		return append([]*jsontree.Value{n.targets[ref]}, parts...)
	}
	return parts
}

// partsOf returns s and all that it pulls in, at any remove.
func (n *normaliser) partsOf(s *jsontree.Value) []*jsontree.Value {
	parts, seen := []*jsontree.Value{s}, map[*jsontree.Value]bool{s: true}
	for i := 0; i < len(parts) && n.budget.Take(1); i++ {
		for _, part := range n.pulledIn(parts[i]) {
			if !seen[part] {
				parts, seen[part] = append(parts, part), true
			}
		}
	}
	return parts
}

// unionsOf returns the lists under a schema's oneOf and anyOf.
func unionsOf(s *jsontree.Value) []*jsontree.Value {
	return slices.DeleteFunc([]*jsontree.Value{s.Get("oneOf"), s.Get("anyOf")}, func(v *jsontree.Value) bool { return v == nil })
}
