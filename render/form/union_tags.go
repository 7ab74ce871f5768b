package form

import (
	"slices"

	"sayso/render/schema"
)

// sharedTag finds a key that the object already offers as a choice, and whose
// value tells the outcomes apart.
func (fl *field) sharedTag(outcomes []outcome) (string, bool) {
	for _, m := range fl.members {
		parts, has := partsOf(m.schemas)
		offered := schema.OptionsOf(parts) != nil && !isConst(parts) || allowedTypes(parts)&^tNull == tBoolean || len(openUnions(parts, has)) > 0
		if offered && len(outcomes) > 0 && tellsApart(outcomes, m.key) {
			return m.key, true
		}
	}
	return "", false
}

// ownTag finds a key that each outcome fixes, so that choosing fills it in.
func ownTag(outcomes []outcome) string {
	objects := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return likelyTypes(o.parts)&^tNull != tObject })
	if len(objects) == 0 {
		return ""
	}
	for _, p := range objects[0].parts {
		for _, m := range p.Properties {
			if every(objects, func(o outcome) bool { return len(o.valuesOf(m.Key)) == 1 }) && tellsApart(objects, m.Key) {
				return m.Key
			}
		}
	}
	return ""
}

func tellsApart(outcomes []outcome, key string) bool {
	seen := map[string]bool{}
	return every(outcomes, func(o outcome) bool {
		values := o.valuesOf(key)
		return len(values) > 0 && every(values, func(v schema.Option) bool {
			fresh := !seen[v.Token]
			seen[v.Token] = true
			return fresh
		})
	})
}

// valuesOf returns the values that an outcome lists for a key.
func (o outcome) valuesOf(key string) []schema.Option {
	parts, _ := partsOf(o.declared(key))
	return schema.OptionsOf(parts)
}

// declared returns the schemas that an outcome has for a key.
func (o outcome) declared(key string) []*schema.Schema {
	var declared []*schema.Schema
	for _, p := range o.parts {
		for _, m := range p.Properties {
			if m.Key == key {
				declared = append(declared, m.Schema)
			}
		}
	}
	return declared
}

// awaitsBranch reports whether a member cannot be drawn until one of the field's
// unions has a branch: choosing fills it in, or only the branches describe it.
func (fl *field) awaitsBranch(m *member) bool {
	return slices.ContainsFunc(fl.forks, func(k *fork) bool {
		describes := func(o outcome) bool { return o.declared(m.key) != nil }
		return k.tag != "" && k.tag == m.key || !m.listed() && slices.ContainsFunc(k.outcomes, describes)
	})
}
