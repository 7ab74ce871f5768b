package schema

import (
	"cmp"
	"slices"

	"sayso/render/jsontree"
)

// readExclusiveFlag rewrites the true or false with which draft-04 and OpenAPI 3.0 make a limit exclusive.
func (n *normaliser) readExclusiveFlag(s *subschema, exclusive, limit string) {
	if !s.normal.Get(exclusive).Is(jsontree.Bool) || !s.normal.Delete(exclusive).True() {
		return
	}
	switch {
	case s.normal.Get(limit) != nil:
		s.normal.Set(exclusive, s.normal.Delete(limit))
	case s.given.Get(limit) == nil:
		n.fault(s.given.Get(exclusive), `This makes the %s beside it exclusive, and there is none. Write the limit itself, such as "%s": 0.`, limit, exclusive)
	}
}

// readTuple writes 2020-12's prefixItems and items as items and additionalItems.
func (n *normaliser) readTuple(s *subschema) {
	prefix, items := s.normal.Delete("prefixItems"), s.normal.Get("items")
	switch {
	case prefix == nil:
		if items == nil && s.given.Get("items").Is(jsontree.Array) && s.normal.Get("additionalItems") != nil { // a tuple of no places
			s.normal.Set("items", s.normal.Delete("additionalItems"))
		}
	case items.Is(jsontree.Array):
		if !s.given.Get("items").Equal(s.given.Get("prefixItems")) {
			n.fault(s.given.Get("items"), "This and prefixItems both list the places of a tuple. Keep one of the two.")
		}
	default:
		if rest := cmp.Or(items, s.normal.Get("additionalItems")); rest != nil {
			s.normal.Set("additionalItems", rest)
		}
		s.normal.Set("items", prefix)
	}
}

func (n *normaliser) refuseDisallow(s *subschema) {
	if v := s.given.Get("disallow"); v != nil {
		n.fault(v, `Draft-03's disallow is not read. Write it with not, such as "not": {"type": "null"}.`)
	}
}

// liftRequiredFlags lists each field that has draft-03's "required": true in its parent's required.
func (n *normaliser) liftRequiredFlags() {
	flagged := map[*jsontree.Value]bool{}
	for _, s := range n.subschemas {
		if s.given.Get("required").True() {
			flagged[s.normal] = true
		}
	}
	if len(flagged) == 0 || !n.reading.heeds(anyDialect) {
		return
	}
	lifted := map[*jsontree.Value]bool{}
	for _, s := range n.subschemas {
		for _, field := range s.normal.Get("properties").Members() {
			for _, part := range n.partsOf(field.Value) {
				if flagged[part] {
					lifted[part] = true
					require(s.normal, field.Key)
				}
			}
		}
	}
	for _, s := range n.subschemas {
		alwaysThere := s.written == n.root || n.places[s.written].token == "items"
		if flagged[s.normal] && !lifted[s.normal] && !alwaysThere {
			n.fault(s.given.Get("required"), `Remove this, and list the field's name in its parent: "required": ["name"].`)
		}
	}
}

func require(s *jsontree.Value, key string) {
	if !requires(s, key) {
		s.Set("required", jsontree.NewArray(append(s.Get("required").List(), jsontree.NewString(key))...))
	}
}

func requires(s *jsontree.Value, key string) bool {
	return slices.ContainsFunc(s.Get("required").List(), func(v *jsontree.Value) bool { return v.Text == key })
}

// settleRefSiblings mends the two keywords beside a $ref that would leave no answer. Before 2019-09, and in
// OpenAPI 3.0, all beside a $ref was ignored, so nothing told their authors. Other siblings hold as they are.
func (n *normaliser) settleRefSiblings() {
	if n.declared == draft2019 || n.declared == draft2020 {
		return
	}
	known := map[*jsontree.Value]kindSet{}
	for _, s := range n.subschemas {
		target := n.targets[s.normal.Get("$ref")]
		if target == nil {
			continue
		}
		allowed := n.possibleKinds(target, known) &^ nulls
		if allowed != 0 && allowed&typedKinds(s.normal) == 0 && typedKinds(s.normal) != nulls {
			s.normal.Delete("type")
			n.warn(s.given.Get("type"), "The schema at %s allows no value of this type, so the reference alone counts. Remove the type.", s.given.Get("$ref").Str())
		}
		// It would forbid the very fields that the reference brings.
		if isFalse(s.normal.Get("additionalProperties")) && s.normal.Get("properties") == nil && s.normal.Get("unevaluatedProperties") == nil {
			s.normal.Set("unevaluatedProperties", s.normal.Delete("additionalProperties"))
		}
	}
}

func isFalse(v *jsontree.Value) bool { return v.Is(jsontree.Bool) && !v.True() }
