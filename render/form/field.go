package form

import (
	"cmp"
	"encoding/binary"
	"slices"

	"sayso/render/jsontree"
	"sayso/render/locale"
	"sayso/render/schema"
)

// set is the schemas that apply at one place, with a key to find their field by.
type set struct {
	schemas []*schema.Schema
	key     string
}

func setOf(schemas ...*schema.Schema) set { return set{}.with(schemas...) }

func (s set) with(more ...*schema.Schema) set {
	if len(more) == 0 {
		return s
	}
	key := []byte(s.key)
	for _, m := range more {
		key = binary.AppendUvarint(key, uint64(m.ID)) //nolint:gosec // ids count up from 1
	}
	return set{slices.Concat(s.schemas, more), string(key)}
}

// field is the merge of a set: what may be entered at one place, and how.
type field struct {
	set
	parts []*schema.Schema // the set, and all that it pulls in without conditions
	has   map[*schema.Schema]bool
	types types // without null
	forks []*fork

	kind   Kind
	widget Widget
	syntax syntax
	bounds
	format  string
	options []schema.Option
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

	// What the last binding worked out, for the next.
	attributes    *Attributes
	attributesUse purpose
	limitNote     string
	notedFor      locale.Locale
}

// field returns the field for a set, which is built once. With no budget left it is an empty one.
func (f *Form) field(s set) *field {
	if known := f.fields[s.key]; known != nil {
		return known
	}
	fl := &field{set: s}
	if f.graph.Budget.Spent() {
		return fl
	}
	fl.parts, fl.has = partsOf(s.schemas)
	f.graph.Budget.Take(len(fl.parts))
	f.fields[s.key] = fl // before its members are looked at, which may lead back here

	fl.annotate()
	fl.types = likelyTypes(fl.parts) &^ tNull
	fl.options = schema.OptionsOf(fl.parts)
	if fl.types&tObject != 0 {
		f.mergeObject(fl)
	}
	f.findForks(fl)
	if fl.shapeless && fl.branches() { // its keys come with its branch
		fl.entries = false
	}
	fl.bounds = boundsOf(fl.parts, fl.whole())
	if blank := mentionedBlank(s.schemas); blank != nil && schema.Accepts(s.schemas, blank) {
		fl.blank = blank
	}
	if fallback := annotation(fl.parts, "default"); fallback != nil && fl.acceptsDefault(fallback) {
		fl.fallback = fallback
	}
	f.chooseControl(fl)
	f.weight += 1 + len(fl.members)
	return fl
}

// partsOf follows $ref and allOf, and the unions that leave no real choice,
// such as anyOf [X, null].
func partsOf(schemas []*schema.Schema) ([]*schema.Schema, map[*schema.Schema]bool) {
	var parts []*schema.Schema
	has := map[*schema.Schema]bool{}
	var add func(*schema.Schema)
	add = func(s *schema.Schema) {
		if has[s] {
			return
		}
		has[s] = true
		parts = append(parts, s)
		for _, sub := range s.Always {
			add(sub)
		}
		for _, u := range s.Unions {
			if live := liveBranches(u); len(live) == 1 {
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
func annotation(parts []*schema.Schema, keyword string) *jsontree.Value {
	for _, p := range parts {
		if v := p.Raw.Get(keyword); v != nil {
			return v
		}
	}
	return nil
}

func (fl *field) hint(name string) *jsontree.Value {
	for _, p := range fl.parts {
		if v := schema.Hint(p.Raw, name); v != nil {
			return v
		}
	}
	return nil
}

func (fl *field) annotate() {
	if i := slices.IndexFunc(fl.parts, func(p *schema.Schema) bool { return p.Raw.Get("title").Str() != "" }); i >= 0 {
		titled := fl.parts[i]
		fl.title = titled.Raw.Get("title").Text
		fl.titlesType = !slices.Contains(fl.schemas, titled) && (titled.Uses > 1 || fl.title == titled.Definition())
	}
	fl.description = annotation(fl.parts, "description").Str()
	fl.example = cmp.Or(annotation(fl.parts, "examples").At(0), annotation(fl.parts, "example")) // OpenAPI has the singular
	fl.format = annotation(fl.parts, "format").Str()
	fl.readOnly = annotation(fl.parts, "readOnly").True()
	fl.placeholder = fl.hint("placeholder").Str()
	fl.recursive = slices.ContainsFunc(fl.parts, func(p *schema.Schema) bool { return p.Recursive })
}

// mentionedBlank returns the null or "" that the schemas name as a value.
// A schema with no type accepts null too, but does not ask for it.
func mentionedBlank(schemas []*schema.Schema) *jsontree.Value {
	for _, s := range schemas {
		if slices.Contains(s.Types, "null") || slices.ContainsFunc(s.Constants(), isNull) {
			return &jsontree.Value{}
		}
		if isEmptyText(s) {
			return jsontree.NewString("")
		}
		inner := slices.Clone(s.Always)
		for _, u := range s.Unions {
			inner = append(inner, u.Branches...)
		}
		if blank := mentionedBlank(inner); blank != nil {
			return blank
		}
	}
	return nil
}

func isNull(v *jsontree.Value) bool { return v.Is(jsontree.Null) }

func isEmptyText(s *schema.Schema) bool {
	values := s.Constants()
	return len(values) == 1 && values[0].Is(jsontree.String) && values[0].Text == ""
}

// pointer returns where the field is in the schema.
func (fl *field) pointer() string {
	for _, p := range fl.parts {
		if p.Raw != nil {
			return p.Pointer
		}
	}
	return ""
}
