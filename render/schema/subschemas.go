package schema

import (
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/render/jsontree"
)

// link gives s its subschemas, and its compiled form theirs.
func (g *Graph) link(s *Schema) {
	g.linkCombinations(s)
	g.linkIf(s)
	g.linkDependents(s)
	g.linkObject(s)
	g.linkArray(s)
	s.Not, s.compiled.Not = g.under(s, "not")
	s.Contains, s.compiled.Contains = g.under(s, "contains")
}

// under returns the subschema that a keyword of s has, in both its forms, or nils.
func (g *Graph) under(s *Schema, keyword string) (*Schema, *jsonschema.Schema) {
	normal := s.Raw.Get(keyword)
	if normal == nil {
		return nil, nil
	}
	sub := g.schemaOf(normal)
	return sub, sub.compiled
}

// listUnder is under for a keyword that has a list.
func (g *Graph) listUnder(s *Schema, keyword string) (list []*Schema, compiled []*jsonschema.Schema) {
	for _, normal := range s.Raw.Get(keyword).List() {
		sub := g.schemaOf(normal)
		list, compiled = append(list, sub), append(compiled, sub.compiled)
	}
	return list, compiled
}

// schemaOrFlagUnder is under for the keywords whose true and false the validator keeps as a bool, and reports as the keyword's failure.
func (g *Graph) schemaOrFlagUnder(s *Schema, keyword string) (*Schema, any) {
	switch normal := s.Raw.Get(keyword); {
	case normal == nil:
		return nil, nil
	case normal.True():
		return g.Anything, true
	case normal.Is(jsontree.Bool):
		return g.Nothing, false
	}
	return g.under(s, keyword)
}

func (g *Graph) linkCombinations(s *Schema) {
	c := s.compiled
	if ref := s.Raw.Get("$ref"); ref != nil {
		target := g.schemaOf(g.doc.targets[ref])
		s.Always, c.Ref = []*Schema{target}, target.compiled
	}
	var all, one, some []*Schema
	all, c.AllOf = g.listUnder(s, "allOf")
	one, c.OneOf = g.listUnder(s, "oneOf")
	some, c.AnyOf = g.listUnder(s, "anyOf")
	s.Always = append(s.Always, all...)
	for _, sub := range s.Always {
		sub.Uses++
	}
	if one != nil {
		s.Unions = append(s.Unions, &Union{s, "oneOf", one})
	}
	if some != nil {
		s.Unions = append(s.Unions, &Union{s, "anyOf", some})
	}
}

func (g *Graph) linkIf(s *Schema) {
	if s.Raw.Get("if") == nil {
		return
	}
	var test, then, otherwise *Schema
	test, s.compiled.If = g.under(s, "if")
	then, s.compiled.Then = g.under(s, "then")
	otherwise, s.compiled.Else = g.under(s, "else")
	s.Conditions = append(s.Conditions, &Condition{If: test, Then: listOf(then), Else: listOf(otherwise)})
}

func listOf(s *Schema) []*Schema {
	if s == nil {
		return nil
	}
	return []*Schema{s}
}

// linkDependents makes one condition for each key that others depend on, under whichever keywords.
func (g *Graph) linkDependents(s *Schema) {
	older, required, schemas := s.Raw.Get("dependencies"), s.Raw.Get("dependentRequired"), s.Raw.Get("dependentSchemas")
	if older == nil && required == nil && schemas == nil {
		return
	}
	c := s.compiled
	c.Dependencies, c.DependentRequired, c.DependentSchemas = map[string]any{}, map[string][]string{}, map[string]*jsonschema.Schema{}
	dependents := map[string][]*Schema{}
	requireKeys := func(m jsontree.Member) []string {
		keys := m.Value.Strings()
		dependents[m.Key] = append(dependents[m.Key], g.requiring(keys))
		return keys
	}
	applySchema := func(m jsontree.Member) *jsonschema.Schema {
		sub := g.schemaOf(m.Value)
		dependents[m.Key] = append(dependents[m.Key], sub)
		return sub.compiled
	}
	for _, m := range older.Members() {
		if m.Value.Is(jsontree.Array) {
			c.Dependencies[m.Key] = requireKeys(m)
		} else {
			c.Dependencies[m.Key] = applySchema(m)
		}
	}
	for _, m := range required.Members() {
		c.DependentRequired[m.Key] = requireKeys(m)
	}
	for _, m := range schemas.Members() {
		c.DependentSchemas[m.Key] = applySchema(m)
	}
	for _, key := range slices.Sorted(maps.Keys(dependents)) {
		s.Conditions = append(s.Conditions, &Condition{Keys: []string{key}, Then: dependents[key]})
	}
}

func (g *Graph) linkObject(s *Schema) {
	c, properties := s.compiled, s.Raw.Get("properties")
	if properties != nil {
		c.Properties = make(map[string]*jsonschema.Schema, len(properties.Members()))
	}
	for _, m := range properties.Members() {
		sub := g.schemaOf(m.Value)
		s.Properties = append(s.Properties, Property{m.Key, sub})
		c.Properties[m.Key] = sub.compiled
	}
	s.Others, c.AdditionalProperties = g.schemaOrFlagUnder(s, "additionalProperties")
	s.Leftover, c.UnevaluatedProperties = g.under(s, "unevaluatedProperties")
	s.Names, c.PropertyNames = g.under(s, "propertyNames")
	for _, m := range s.Raw.Get("patternProperties").Members() {
		s.Patterned = append(s.Patterned, PatternProperty{pattern: g.doc.keyPatterns[m.Value], Schema: g.schemaOf(m.Value)})
	}
	if s.Patterned != nil {
		c.AdditionalProperties = nil // validatePatterned takes it over
	}
}

func (g *Graph) linkArray(s *Schema) {
	c := s.compiled
	c.ContainsEval = g.doc.declared != draft2019 // since 2020-12, unevaluatedItems spares what contains matches
	switch items := s.Raw.Get("items"); {
	case items.Is(jsontree.Array):
		s.Prefix, c.Items = g.listUnder(s, "items")
		s.Items, c.AdditionalItems = g.schemaOrFlagUnder(s, "additionalItems")
	case items != nil:
		s.Items, c.Items = g.under(s, "items")
	}
	var leftover *Schema
	leftover, c.UnevaluatedItems = g.under(s, "unevaluatedItems")
	if s.Items == nil && leftover != nil && !leftover.Never() {
		s.Items = leftover
	}
}
