package form

import (
	"slices"
	"strings"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// types is a set of JSON types.
type types uint8

const (
	tNull types = 1 << iota
	tBoolean
	tInteger
	tFraction
	tString
	tArray
	tObject

	tNumber = tInteger | tFraction
	tAny    = tNull | tBoolean | tNumber | tString | tArray | tObject
)

type namedType struct {
	name  string
	types types
}

var typeNames = []namedType{
	{"string", tString},
	{"number", tNumber},
	{"integer", tInteger},
	{"boolean", tBoolean},
	{"array", tArray},
	{"object", tObject},
	{"null", tNull},
}

func typeOf(v *jsontree.Value) types {
	if v.Is(jsontree.Number) && (!strings.ContainsAny(v.Text, ".eE") || v.Rat().IsInt()) {
		return tInteger
	}
	return [...]types{tNull, tBoolean, tFraction, tString, tArray, tObject}[v.Kind]
}

// only reports whether t has some of others, and nothing else.
func (t types) only(others types) bool { return t != 0 && t&^others == 0 }

// split returns the fewest named types that make up t.
func (t types) split() []namedType {
	var list []namedType
	for _, named := range typeNames {
		if t&named.types == named.types {
			list, t = append(list, named), t&^named.types
		}
	}
	return list
}

func (t types) names() []string {
	var names []string
	for _, named := range t.split() {
		names = append(names, named.name)
	}
	return names
}

// allowedTypes returns the types that all of parts allow.
func allowedTypes(parts []*schema.Schema) types {
	all := tAny
	for _, p := range parts {
		if p.Never() {
			return 0
		}
		if len(p.Types) == 0 {
			continue
		}
		var own types
		for _, t := range typeNames {
			if slices.Contains(p.Types, t.name) {
				own |= t.types
			}
		}
		all &= own
	}
	return all
}

// likelyTypes is allowedTypes, but where no part has a type it goes by the
// keywords: a schema with properties means an object.
func likelyTypes(parts []*schema.Schema) types {
	if allowed := allowedTypes(parts); allowed != tAny {
		return allowed
	}
	for _, p := range parts {
		switch {
		case len(p.Properties)+len(p.Patterned)+len(p.Required) > 0 || p.Others != nil || p.Names != nil:
			return tObject
		case p.Items != nil || len(p.Prefix) > 0:
			return tArray
		case p.Pattern != nil || p.Format != "" || p.MinLength >= 0 || p.MaxLength >= 0:
			return tString
		case p.Minimum != nil || p.Maximum != nil || p.ExclusiveMinimum != nil || p.ExclusiveMaximum != nil || p.MultipleOf != nil:
			return tNumber
		}
	}
	return tAny
}
