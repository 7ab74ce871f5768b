package form

import (
	"slices"

	"sayso/render/schema"
)

// object is the part of a field that describes an object.
type object struct {
	members   []*member
	byKey     map[string]*member
	described map[string]bool // see mayDescribe
	// With entries the person may add keys of their own, described by keys.
	entries bool
	keys    set
	// A shapeless object says nothing of its keys, listed or not.
	shapeless bool
}

// member is one property of an object.
type member struct {
	set
	key      string
	token    string
	label    string
	purpose  purpose
	required bool
	position int
	from     *schema.Schema // the first part that names it
}

// listed is false for a member that is only named as required.
func (m *member) listed() bool { return m.from.HasProperty(m.key) }

func (f *Form) mergeObject(fl *field) {
	fl.byKey = map[string]*member{}
	named := func(key string, from *schema.Schema) *member {
		if fl.byKey[key] == nil {
			fl.byKey[key] = &member{key: key, token: schema.Token(key), label: labelFor(key), purpose: purposeOf(key), from: from, position: len(fl.members)}
			fl.members = append(fl.members, fl.byKey[key])
		}
		return fl.byKey[key]
	}
	for _, p := range fl.parts {
		for _, declared := range p.Properties {
			m := named(declared.Key, p)
			m.set = m.with(declared.Schema)
		}
	}
	for _, p := range fl.parts {
		for _, key := range p.Required {
			named(key, p).required = true
		}
	}
	open := fl.speakingOfOthers()
	for _, m := range fl.members {
		m.set = m.with(f.undeclared(open, m.key, len(m.schemas) > 0)...)
	}
	f.graph.Budget.Take(len(fl.members) * (1 + len(open)))

	listed := slices.ContainsFunc(fl.parts, func(p *schema.Schema) bool { return p.ListsProperties() })
	fl.shapeless = !listed && len(open) == 0
	fl.entries = fl.shapeless
	fl.keys = setOf(f.graph.OfType("string"))
	for _, p := range fl.parts {
		fl.entries = fl.entries || len(p.Patterned) > 0 || allows(p.Others) || allows(p.Leftover)
		if p.Names != nil {
			fl.keys = fl.keys.with(p.Names)
		}
	}
	if slices.ContainsFunc(open, func(p *schema.Schema) bool { return len(p.Patterned) == 0 && p.Others != nil && p.Others.Never() }) {
		fl.entries = false
	}
}

func allows(s *schema.Schema) bool { return s != nil && !s.Never() }

// speakingOfOthers returns the parts with a rule for keys that they do not list.
func (fl *field) speakingOfOthers() []*schema.Schema {
	var open []*schema.Schema
	for _, p := range fl.parts {
		if len(p.Patterned) > 0 || p.Others != nil || p.Leftover != nil {
			open = append(open, p)
		}
	}
	return open
}

// undeclared returns the schemas that apply to a key other than through properties.
func (f *Form) undeclared(open []*schema.Schema, key string, declared bool) []*schema.Schema {
	var list []*schema.Schema
	for _, p := range open {
		list = append(list, p.Undeclared(key)...)
	}
	if declared || list != nil {
		return list
	}
	for _, p := range open {
		if p.Leftover != nil {
			list = append(list, p.Leftover)
		}
	}
	if list == nil {
		return []*schema.Schema{f.graph.Anything}
	}
	return list
}

// entry returns the schemas for the value of an entry whose key the person chose.
func (f *Form) entry(fl *field, key string) set {
	open := fl.speakingOfOthers()
	found := setOf(f.undeclared(open, key, false)...)
	if key != "" && !f.field(found).forbidden() {
		return found
	}
	// Until there is a key that will do, draw the likeliest control.
	for _, p := range open {
		if allows(p.Others) {
			return setOf(p.Others)
		}
		if len(p.Patterned) > 0 {
			return setOf(p.Patterned[0].Schema)
		}
	}
	return found
}

// knownKeys never returns nil.
func (fl *field) knownKeys() []string {
	keys := make([]string, len(fl.members))
	for i, m := range fl.members {
		keys[i] = m.key
	}
	return keys
}

// mayDescribe reports whether some branch or condition of the field lists a key.
func (fl *field) mayDescribe(key string) bool {
	if fl.described == nil {
		fl.described = map[string]bool{}
		for _, s := range fl.schemas {
			for _, part := range s.Closure() {
				for _, p := range part.Properties {
					fl.described[p.Key] = true
				}
			}
		}
	}
	return fl.described[key]
}

func (fl *field) forbidden() bool { return allowedTypes(fl.parts) == 0 }
