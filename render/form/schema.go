package form

import (
	"maps"
	"path"
	"slices"
	"strings"

	"sayso/render/jsontree"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// schema is one subschema: the validator's compiled form of it, with what the
// validator drops (order, annotations) and its drafts' differences evened out.
type schema struct {
	*jsonschema.Schema
	id      int
	raw     *jsontree.Value // nil where the document has no such schema
	pointer string
	budget  *budget

	always     []*schema // $ref and allOf
	unions     []*union
	conditions []*fork

	properties []property
	patterned  []patterned
	others     *schema // additionalProperties
	leftover   *schema // unevaluatedProperties
	names      *schema // propertyNames

	prefix []*schema
	items  *schema

	pattern   *pattern
	recursive bool // it contains itself
	uses      int  // how many schemas pull it in
}

type property struct {
	key    string
	schema *schema
}

type patterned struct {
	key     string // as the validator knows it
	pattern *pattern
	schema  *schema
}

// union is an anyOf or a oneOf.
type union struct {
	owner    *schema
	keyword  string
	branches []*schema
}

func (s *schema) never() bool { return s.Always != nil && !*s.Always }

// definition returns the name under which s is defined, if it is a definition.
func (s *schema) definition() string {
	if dir, name := path.Split(s.pointer); strings.HasSuffix(dir, "/$defs/") || strings.HasSuffix(dir, "/definitions/") {
		return name
	}
	return ""
}

// constants returns the values that const or enum allow, or nil if there is neither.
func (s *schema) constants() []*jsontree.Value {
	if len(s.Constant) > 0 {
		return []*jsontree.Value{s.raw.Get("const")}
	}
	if len(s.Enum) > 0 {
		return s.raw.Get("enum").List()
	}
	return nil
}

// sameValue returns the subschemas that apply to the very value that s does.
func (s *schema) sameValue() []*schema {
	list := slices.Clone(s.always)
	for _, u := range s.unions {
		list = append(list, u.branches...)
	}
	for _, c := range s.conditions {
		list = append(list, c.test)
		for _, o := range c.outcomes {
			list = append(list, o.schemas...)
		}
	}
	return slices.DeleteFunc(list, func(s *schema) bool { return s == nil })
}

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
	g.wrap(s.Not)
	g.wrap(s.Contains)
	if source, ok := g.doc.patterns[s.raw]; ok && (s.Ref == nil || g.refsHaveSiblings) {
		s.pattern = g.pattern(source, s.pointer+"/pattern")
	}
}

func (g *graph) linkConditions(s *schema) {
	if s.If != nil {
		test := g.wrap(s.If)
		s.conditions = append(s.conditions, &fork{by: byTest, test: test, triggers: g.mentioned(test), outcomes: []outcome{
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

// mentioned returns the keys of an object that a test looks at.
func (g *graph) mentioned(test *schema) []string {
	var keys []string
	seen := map[*schema]bool{}
	var visit func(*schema)
	visit = func(s *schema) {
		if s == nil || seen[s] {
			return
		}
		seen[s] = true
		keys = append(keys, s.Required...)
		for _, p := range s.properties {
			keys = append(keys, p.key)
		}
		for _, sub := range append(s.sameValue(), g.wrap(s.Not)) {
			visit(sub)
		}
	}
	visit(test)
	return keys
}
