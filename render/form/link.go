package form

import (
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// link fills in s from its compiled form, and with it all that s refers to.
func (g *graph) link(s *schema) {
	for _, target := range append([]*jsonschema.Schema{s.Ref}, s.AllOf...) {
		if target != nil {
			sub := g.wrap(target)
			sub.uses++
			s.always = append(s.always, sub)
		}
	}
	if len(s.OneOf) > 0 {
		s.unions = append(s.unions, &union{s, "oneOf", g.wrapAll(s.OneOf)})
	}
	if len(s.AnyOf) > 0 {
		s.unions = append(s.unions, &union{s, "anyOf", g.wrapAll(s.AnyOf)})
	}
	g.linkConditions(s)
	g.linkObject(s)
	g.linkArray(s)
	s.not = g.wrap(s.Not)
	g.wrap(s.Contains)
	if source, ok := g.doc.patterns[s.raw]; ok && (s.Ref == nil || g.refsHaveSiblings) {
		s.pattern = g.pattern(source, s.pointer+"/pattern")
	}
}

func (g *graph) linkConditions(s *schema) {
	if s.If != nil {
		s.conditions = append(s.conditions, &fork{by: byTest, test: g.wrap(s.If), outcomes: []outcome{
			{schemas: g.wrapAll([]*jsonschema.Schema{s.Then})},
			{schemas: g.wrapAll([]*jsonschema.Schema{s.Else})},
		}})
	}
	dependents := map[string][]*schema{}
	for key, dependent := range s.Dependencies {
		if keys, ok := dependent.([]string); ok {
			dependents[key] = append(dependents[key], g.requiring(keys))
		} else {
			dependents[key] = append(dependents[key], g.wrapEither(dependent))
		}
	}
	for key, keys := range s.DependentRequired {
		dependents[key] = append(dependents[key], g.requiring(keys))
	}
	for key, dependent := range s.DependentSchemas {
		dependents[key] = append(dependents[key], g.wrap(dependent))
	}
	for _, key := range slices.Sorted(maps.Keys(dependents)) {
		s.conditions = append(s.conditions, &fork{by: byPresence, triggers: []string{key}, outcomes: []outcome{{schemas: dependents[key]}}})
	}
}

func (g *graph) linkObject(s *schema) {
	for _, m := range s.raw.Get("properties").Members() {
		if compiled := s.Properties[m.Key]; compiled != nil {
			s.properties = append(s.properties, property{m.Key, g.wrap(compiled)})
		}
	}
	s.others = g.wrapEither(s.AdditionalProperties)
	s.leftover = g.wrap(s.UnevaluatedProperties)
	s.names = g.wrap(s.PropertyNames)
	if len(s.PatternProperties) == 0 {
		return
	}
	byKey := map[string]*jsonschema.Schema{}
	for re, compiled := range s.PatternProperties {
		byKey[re.String()] = compiled
	}
	for _, m := range s.raw.Get("patternProperties").Members() {
		source, ok := g.doc.keyPatterns[m.Key]
		if !ok {
			source = m.Key
		}
		s.patterned = append(s.patterned, patterned{m.Key, g.pattern(source, s.pointer+"/patternProperties"), g.wrap(byKey[m.Key])})
	}
	s.PatternProperties, s.AdditionalProperties = nil, nil // validatePatterned takes over both
}

func (g *graph) linkArray(s *schema) {
	s.prefix, s.items = g.wrapAll(s.PrefixItems), g.wrap(s.Items2020)
	if tuple, ok := s.Items.([]*jsonschema.Schema); ok {
		s.prefix, s.items = g.wrapAll(tuple), g.wrapEither(s.AdditionalItems)
	} else if s.Items != nil {
		s.items = g.wrapEither(s.Items)
	}
	if leftover := g.wrap(s.UnevaluatedItems); s.items == nil && leftover != nil && !leftover.never() {
		s.items = leftover
	}
}
