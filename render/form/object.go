package form

import (
	"encoding/base32"
	"hash/fnv"
	"slices"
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
	from     *schema // the first part that names it
}

// listed is false for a member that is only named as required.
func (m *member) listed() bool { return m.from.Properties[m.key] != nil }

func (f *Form) mergeObject(fl *field) {
	fl.byKey = map[string]*member{}
	named := func(key string, from *schema) *member {
		if fl.byKey[key] == nil {
			fl.byKey[key] = &member{key: key, token: token(key), label: labelFor(key), purpose: purposeOf(key), from: from, position: len(fl.members)}
			fl.members = append(fl.members, fl.byKey[key])
		}
		return fl.byKey[key]
	}
	for _, p := range fl.parts {
		for _, declared := range p.properties {
			m := named(declared.key, p)
			m.set = m.with(declared.schema)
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
	f.graph.budget.take(len(fl.members) * (1 + len(open)))

	listed := slices.ContainsFunc(fl.parts, func(p *schema) bool { return p.Properties != nil })
	fl.shapeless = !listed && len(open) == 0
	fl.entries = fl.shapeless
	fl.keys = setOf(f.graph.ofType[tString])
	for _, p := range fl.parts {
		fl.entries = fl.entries || len(p.patterned) > 0 || allows(p.others) || allows(p.leftover)
		if p.names != nil {
			fl.keys = fl.keys.with(p.names)
		}
	}
	if slices.ContainsFunc(open, func(p *schema) bool { return len(p.patterned) == 0 && p.others != nil && p.others.never() }) {
		fl.entries = false
	}
}

func allows(s *schema) bool { return s != nil && !s.never() }

// speakingOfOthers returns the parts with a rule for keys that they do not list.
func (fl *field) speakingOfOthers() []*schema {
	var open []*schema
	for _, p := range fl.parts {
		if len(p.patterned) > 0 || p.others != nil || p.leftover != nil {
			open = append(open, p)
		}
	}
	return open
}

// undeclared returns the schemas that apply to a key other than through properties.
func (f *Form) undeclared(open []*schema, key string, declared bool) []*schema {
	var list []*schema
	for _, p := range open {
		list = append(list, p.undeclared(key)...)
	}
	if declared || list != nil {
		return list
	}
	for _, p := range open {
		if p.leftover != nil {
			list = append(list, p.leftover)
		}
	}
	if list == nil {
		return []*schema{f.graph.anything}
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
		if allows(p.others) {
			return setOf(p.others)
		}
		if len(p.patterned) > 0 {
			return setOf(p.patterned[0].schema)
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
			for _, part := range s.closure() {
				for _, p := range part.properties {
					fl.described[p.key] = true
				}
			}
		}
	}
	return fl.described[key]
}

func (fl *field) forbidden() bool { return allowedTypes(fl.parts) == 0 }

var tokens = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

// token stands for a key or a value in input names and options. A position
// would do as well, until the request is updated under a page that is open:
// then what was typed would move to other fields.
func token(text string) string {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text))
	return tokens.EncodeToString(h.Sum(nil)[2:])
}
