package schema

import (
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// link fills in s from its compiled form, and with it all that s refers to.
func (g *Graph) link(s *Schema) {
	c := s.compiled
	for _, target := range append([]*jsonschema.Schema{c.Ref}, c.AllOf...) {
		if target != nil {
			sub := g.wrap(target)
			sub.Uses++
			s.Always = append(s.Always, sub)
		}
	}
	if len(c.OneOf) > 0 {
		s.Unions = append(s.Unions, &Union{s, "oneOf", g.wrapAll(c.OneOf)})
	}
	if len(c.AnyOf) > 0 {
		s.Unions = append(s.Unions, &Union{s, "anyOf", g.wrapAll(c.AnyOf)})
	}
	g.linkConditions(s)
	g.linkObject(s)
	g.linkArray(s)
	s.Not = g.wrap(c.Not)
	s.Contains = g.wrap(c.Contains)
	s.Pattern = g.doc.patterns[s.Raw]
	s.TimeLimits = timeLimitsOf(s.Raw)
}

func (g *Graph) linkConditions(s *Schema) {
	c := s.compiled
	if c.If != nil {
		s.Conditions = append(s.Conditions, &Condition{
			If:   g.wrap(c.If),
			Then: g.wrapAll([]*jsonschema.Schema{c.Then}),
			Else: g.wrapAll([]*jsonschema.Schema{c.Else}),
		})
	}
	dependents := map[string][]*Schema{}
	for key, dependent := range c.Dependencies {
		if keys, ok := dependent.([]string); ok {
			dependents[key] = append(dependents[key], g.requiring(keys))
		} else {
			dependents[key] = append(dependents[key], g.wrapEither(dependent))
		}
	}
	for key, keys := range c.DependentRequired {
		dependents[key] = append(dependents[key], g.requiring(keys))
	}
	for key, dependent := range c.DependentSchemas {
		dependents[key] = append(dependents[key], g.wrap(dependent))
	}
	for _, key := range slices.Sorted(maps.Keys(dependents)) {
		s.Conditions = append(s.Conditions, &Condition{Keys: []string{key}, Then: dependents[key]})
	}
}

func (g *Graph) linkObject(s *Schema) {
	c := s.compiled
	for _, m := range s.Raw.Get("properties").Members() {
		if compiled := c.Properties[m.Key]; compiled != nil {
			s.Properties = append(s.Properties, Property{m.Key, g.wrap(compiled)})
		}
	}
	s.Others = g.wrapEither(c.AdditionalProperties)
	s.Leftover = g.wrap(c.UnevaluatedProperties)
	s.Names = g.wrap(c.PropertyNames)
	if len(c.PatternProperties) == 0 {
		return
	}
	byKey := map[string]*jsonschema.Schema{}
	for re, compiled := range c.PatternProperties {
		byKey[re.String()] = compiled
	}
	for _, m := range s.Raw.Get("patternProperties").Members() {
		s.Patterned = append(s.Patterned, PatternProperty{pattern: g.doc.keyPatterns[m.Value], Schema: g.wrap(byKey[m.Key])})
	}
	c.PatternProperties, c.AdditionalProperties = nil, nil // validatePatterned takes over both
}

func (g *Graph) linkArray(s *Schema) {
	c := s.compiled
	c.ContainsEval = g.doc.declared != draft2019 // since 2020-12, unevaluatedItems spares what contains matches
	if tuple, ok := c.Items.([]*jsonschema.Schema); ok {
		s.Prefix, s.Items = g.wrapAll(tuple), g.wrapEither(c.AdditionalItems)
	} else if c.Items != nil {
		s.Items = g.wrapEither(c.Items)
	}
	if leftover := g.wrap(c.UnevaluatedItems); s.Items == nil && leftover != nil && !leftover.Never() {
		s.Items = leftover
	}
}
