package form

import (
	"cmp"
	"encoding/binary"
	"slices"

	"sayso/render/jsontree"
	"sayso/render/locale"
)

// set is the schemas that apply at one place, with a key to find their field by.
type set struct {
	schemas []*schema
	key     string
}

func setOf(schemas ...*schema) set { return set{}.with(schemas...) }

func (s set) with(more ...*schema) set {
	key := []byte(s.key)
	for _, m := range more {
		key = binary.AppendUvarint(key, uint64(m.id)) //nolint:gosec // ids count up from 1
	}
	return set{slices.Concat(s.schemas, more), string(key)}
}

// field is the merge of a set: what may be entered at one place, and how.
type field struct {
	set
	parts []*schema // the set, and all that it pulls in without conditions
	has   map[*schema]bool
	types types // without null
	forks []*fork

	kind   Kind
	widget Widget
	syntax syntax
	bounds
	format  string
	options []option
	blank   *jsontree.Value // what leaving it empty may stand for: null, ""

	title, description string
	titlesType         bool            // the title names a shared definition, not this use of it
	fallback           *jsontree.Value // the default, if it is valid
	example            *jsontree.Value
	placeholder        string
	currency           string
	readOnly           bool
	recursive          bool

	object
	array

	warnings []string

	rangeNote string
	notedFor  *locale.Locale
}

// field returns the field for a set, which is built once. With no budget left it is an empty one.
func (f *Form) field(s set) *field {
	if known := f.fields[s.key]; known != nil {
		return known
	}
	fl := &field{set: s}
	if f.graph.budget.spent() {
		return fl
	}
	fl.parts, fl.has = flatten(s.schemas)
	f.graph.budget.take(len(fl.parts))
	f.fields[s.key] = fl // before its members are looked at, which may lead back here

	fl.annotate()
	fl.types = likelyTypes(fl.parts) &^ tNull
	fl.options = optionsOf(fl.parts)
	if fl.types&tObject != 0 {
		f.mergeObject(fl)
	}
	f.findForks(fl)
	if fl.shapeless && fl.branches() { // its keys come with its branch
		fl.entries = false
	}
	fl.bounds = boundsOf(fl.parts, fl.whole())
	if blank := mentionedBlank(s.schemas); blank != nil && accepts(s.schemas, blank) {
		fl.blank = blank
	}
	if fallback := annotation(fl.parts, "default"); fallback != nil && accepts(s.schemas, fallback) {
		fl.fallback = fallback
	}
	f.chooseControl(fl)
	f.weight += 1 + len(fl.members)
	return fl
}

// flatten follows $ref and allOf, and the unions that leave no real choice,
// such as anyOf [X, null].
func flatten(schemas []*schema) ([]*schema, map[*schema]bool) {
	var parts []*schema
	has := map[*schema]bool{}
	var add func(*schema)
	add = func(s *schema) {
		if has[s] {
			return
		}
		has[s] = true
		parts = append(parts, s)
		for _, sub := range s.always {
			add(sub)
		}
		for _, u := range s.unions {
			if live := u.live(); len(live) == 1 {
				add(live[0])
			}
		}
	}
	for _, s := range schemas {
		add(s)
	}
	return parts, has
}

// annotation returns a keyword's value in the outermost part that has it.
func annotation(parts []*schema, keyword string) *jsontree.Value {
	for _, p := range parts {
		if v := p.raw.Get(keyword); v != nil {
			return v
		}
	}
	return nil
}

func (fl *field) hint(name string) *jsontree.Value {
	for _, p := range fl.parts {
		if v := hint(p.raw, name); v != nil {
			return v
		}
	}
	return nil
}

func (fl *field) annotate() {
	if i := slices.IndexFunc(fl.parts, func(p *schema) bool { return p.raw.Get("title").Str() != "" }); i >= 0 {
		titled := fl.parts[i]
		fl.title = titled.raw.Get("title").Text
		fl.titlesType = !slices.Contains(fl.schemas, titled) && (titled.uses > 1 || fl.title == titled.definition())
	}
	fl.description = annotation(fl.parts, "description").Str()
	fl.example = cmp.Or(annotation(fl.parts, "examples").At(0), annotation(fl.parts, "example")) // OpenAPI has the singular
	fl.format = annotation(fl.parts, "format").Str()
	fl.readOnly = annotation(fl.parts, "readOnly").True()
	fl.placeholder = fl.hint("placeholder").Str()
	fl.recursive = slices.ContainsFunc(fl.parts, func(p *schema) bool { return p.recursive })
}

// mentionedBlank returns the null or "" that the schemas name as a value.
// A schema with no type accepts null too, but does not ask for it.
func mentionedBlank(schemas []*schema) *jsontree.Value {
	for _, s := range schemas {
		if slices.Contains(s.Types, "null") || slices.ContainsFunc(s.constants(), isNull) {
			return &jsontree.Value{}
		}
		if s.emptyText() {
			return jsontree.NewString("")
		}
		inner := slices.Clone(s.always)
		for _, u := range s.unions {
			inner = append(inner, u.branches...)
		}
		if blank := mentionedBlank(inner); blank != nil {
			return blank
		}
	}
	return nil
}

func isNull(v *jsontree.Value) bool { return v.Is(jsontree.Null) }

func (s *schema) emptyText() bool {
	values := s.constants()
	return len(values) == 1 && values[0].Is(jsontree.String) && values[0].Text == ""
}

// pointer returns where the field is in the schema.
func (fl *field) pointer() string {
	for _, p := range fl.parts {
		if p.raw != nil {
			return p.pointer
		}
	}
	return ""
}
