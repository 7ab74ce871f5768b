package schema

import (
	"math/big"
	"path"
	"slices"
	"strings"

	"sayso/render/jsontree"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// Schema is one subschema, in terms that are the same for every draft. It keeps
// what a validator drops: the order of properties, and annotations.
type Schema struct {
	ID      int             // unique in its Graph, from 1
	Raw     *jsontree.Value // normalised; nil where the document has no such schema
	Pointer string          // into the schema as it was written

	Types       []string
	Format      string
	Pattern     *Pattern
	TimeLimits  []TimeLimit
	Required    []string
	UniqueItems bool
	Options     []Option // of its const or enum, if it has one
	Limits

	Always     []*Schema // $ref and allOf
	Unions     []*Union
	Conditions []*Condition
	Not        *Schema

	Properties []Property
	Patterned  []PatternProperty
	Others     *Schema // additionalProperties
	Leftover   *Schema // unevaluatedProperties
	Names      *Schema // propertyNames

	Prefix   []*Schema // the items of a tuple
	Items    *Schema   // those after the prefix
	Contains *Schema

	Recursive bool // it contains itself
	Uses      int  // how many schemas pull it in

	compiled *jsonschema.Schema
	budget   *Budget
}

// Limits are a schema's bounds on numbers and counts. Nil, or a count of -1, is no limit.
type Limits struct {
	Minimum, ExclusiveMinimum    *big.Rat
	Maximum, ExclusiveMaximum    *big.Rat
	MultipleOf                   *big.Rat
	MinLength, MaxLength         int
	MinItems, MaxItems           int
	MinContains, MaxContains     int
	MinProperties, MaxProperties int
}

// Property is one entry of properties.
type Property struct {
	Key    string
	Schema *Schema
}

// PatternProperty is one entry of patternProperties.
type PatternProperty struct {
	Schema  *Schema
	pattern *Pattern
}

// Union is an anyOf or a oneOf.
type Union struct {
	Owner    *Schema
	Keyword  string
	Branches []*Schema
}

// Condition is an if, or a dependency on one key.
type Condition struct {
	If         *Schema  // nil for a dependency, which holds when Keys[0] is present
	Keys       []string // whose values decide it
	Then, Else []*Schema
}

// ListsProperties reports whether s has the keyword properties, even an empty one.
func (s *Schema) ListsProperties() bool { return s.compiled.Properties != nil }

// HasProperty reports whether s lists key under properties.
func (s *Schema) HasProperty(key string) bool { return s.compiled.Properties[key] != nil }

// IsConst reports whether s has a const.
func (s *Schema) IsConst() bool { return len(s.compiled.Constant) > 0 }

// Never reports whether s is false, which zod spells {"not":{}}.
func (s *Schema) Never() bool {
	if s.Not != nil {
		return s.Not.Raw.True() || s.Not.Raw.Is(jsontree.Object) && len(s.Not.Raw.Members()) == 0 && s.Not.Pattern == nil
	}
	return s.compiled.Always != nil && !*s.compiled.Always
}

// Definition returns the name under which s is defined, if it is a definition.
func (s *Schema) Definition() string {
	if dir, name := path.Split(s.Pointer); strings.HasSuffix(dir, "/$defs/") || strings.HasSuffix(dir, "/definitions/") || strings.HasSuffix(dir, "/components/schemas/") {
		return name
	}
	return ""
}

// Constants returns the values that const or enum allow, or nil if there is neither.
func (s *Schema) Constants() []*jsontree.Value {
	if s.IsConst() {
		return []*jsontree.Value{s.Raw.Get("const")}
	}
	if len(s.compiled.Enum) > 0 {
		return s.Raw.Get("enum").List()
	}
	return nil
}

// sameValue returns the subschemas that apply to the very value that s does.
func (s *Schema) sameValue() []*Schema {
	list := slices.Clone(s.Always)
	for _, u := range s.Unions {
		list = append(list, u.Branches...)
	}
	for _, c := range s.Conditions {
		list = append(list, c.If)
		list = append(list, c.Then...)
		list = append(list, c.Else...)
	}
	return slices.DeleteFunc(list, func(s *Schema) bool { return s == nil })
}

// drawn returns the subschemas that may have a part in drawing a value of s.
func (s *Schema) drawn() []*Schema {
	list := slices.Concat(s.sameValue(), s.Prefix, []*Schema{s.Items, s.Others, s.Leftover})
	for _, p := range s.Properties {
		list = append(list, p.Schema)
	}
	for _, p := range s.Patterned {
		list = append(list, p.Schema)
	}
	return slices.DeleteFunc(list, func(s *Schema) bool { return s == nil })
}

// Mentioned returns the keys that s names for an object, in any of its branches.
func (s *Schema) Mentioned() []string {
	var keys []string
	for _, part := range s.Closure() {
		keys = append(keys, part.Required...)
		for _, p := range part.Properties {
			keys = append(keys, p.Key)
		}
	}
	return keys
}

// Closure returns s and all that may apply to its value, at any remove.
func (s *Schema) Closure() []*Schema {
	list, seen := []*Schema{s}, map[*Schema]bool{s: true, nil: true}
	for i := 0; i < len(list) && s.budget.Take(1); i++ {
		for _, sub := range append(list[i].sameValue(), list[i].Not) {
			if !seen[sub] {
				list, seen[sub] = append(list, sub), true
			}
		}
	}
	return list
}

// Hint returns a schema's hint to Sayso.
func Hint(v *jsontree.Value, name string) *jsontree.Value {
	if own := v.Get("x-sayso").Get(name); own != nil {
		return own
	}
	return v.Get("x-runitby").Get(name)
}
