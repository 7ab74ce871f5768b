package form

import "slices"

// sharedTag finds a key that the object already offers as a choice, and whose
// value tells the outcomes apart.
func (fl *field) sharedTag(outcomes []outcome) (string, bool) {
	for _, m := range fl.members {
		parts, has := flatten(m.schemas)
		offered := optionsOf(parts) != nil && !isConst(parts) || allowedTypes(parts)&^tNull == tBoolean || len(openUnions(parts, has)) > 0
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
		for _, m := range p.properties {
			if every(objects, func(o outcome) bool { return len(o.valuesOf(m.key)) == 1 }) && tellsApart(objects, m.key) {
				return m.key
			}
		}
	}
	return ""
}

func tellsApart(outcomes []outcome, key string) bool {
	seen := map[string]bool{}
	return every(outcomes, func(o outcome) bool {
		values := o.valuesOf(key)
		return len(values) > 0 && every(values, func(v option) bool {
			fresh := !seen[v.token]
			seen[v.token] = true
			return fresh
		})
	})
}

// valuesOf returns the values that an outcome lists for a key.
func (o outcome) valuesOf(key string) []option {
	parts, _ := flatten(o.declared(key))
	return optionsOf(parts)
}

// declared returns the schemas that an outcome has for a key.
func (o outcome) declared(key string) []*schema {
	var declared []*schema
	for _, p := range o.parts {
		for _, m := range p.properties {
			if m.key == key {
				declared = append(declared, m.schema)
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
