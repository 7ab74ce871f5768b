package form

import (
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
	not        *schema

	properties []property
	patterned  []patterned
	others     *schema // additionalProperties
	leftover   *schema // unevaluatedProperties
	names      *schema // propertyNames

	prefix []*schema
	items  *schema

	options   []option // of its const or enum, if it has one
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

// never reports whether s is false, which zod spells {"not":{}}.
func (s *schema) never() bool {
	if s.not != nil {
		return s.not.raw.True() || s.not.raw.Is(jsontree.Object) && len(s.not.raw.Members()) == 0 && s.not.pattern == nil
	}
	return s.Always != nil && !*s.Always
}

// definition returns the name under which s is defined, if it is a definition.
func (s *schema) definition() string {
	if dir, name := path.Split(s.pointer); strings.HasSuffix(dir, "/$defs/") || strings.HasSuffix(dir, "/definitions/") || strings.HasSuffix(dir, "/components/schemas/") {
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

// drawn returns the subschemas that may have a part in drawing a value of s.
func (s *schema) drawn() []*schema {
	list := slices.Concat(s.sameValue(), s.prefix, []*schema{s.items, s.others, s.leftover})
	for _, p := range s.properties {
		list = append(list, p.schema)
	}
	for _, p := range s.patterned {
		list = append(list, p.schema)
	}
	return slices.DeleteFunc(list, func(s *schema) bool { return s == nil })
}

// mentioned returns the keys that s names for an object, in any of its branches.
func (s *schema) mentioned() []string {
	var keys []string
	for _, part := range s.closure() {
		keys = append(keys, part.Required...)
		for _, p := range part.properties {
			keys = append(keys, p.key)
		}
	}
	return keys
}

// closure returns s and all that may apply to its value, at any remove.
func (s *schema) closure() []*schema {
	list, seen := []*schema{s}, map[*schema]bool{s: true, nil: true}
	for i := 0; i < len(list) && s.budget.take(1); i++ {
		for _, sub := range append(list[i].sameValue(), list[i].not) {
			if !seen[sub] {
				list, seen[sub] = append(list, sub), true
			}
		}
	}
	return list
}
