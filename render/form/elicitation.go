package form

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// ElicitationField is a field in the small part of JSON Schema that MCP's elicitation takes.
// What that cannot say, such as a pattern, is left to Check.
type ElicitationField struct {
	Key      string `json:"-"`
	Required bool   `json:"-"`

	Type        string         `json:"type"`
	Title       string         `json:"title"`
	Description string         `json:"description,omitzero"`
	Format      string         `json:"format,omitzero"`
	Minimum     jsontext.Value `json:"minimum,omitzero"`
	Maximum     jsontext.Value `json:"maximum,omitzero"`
	MinLength   int            `json:"minLength,omitzero"`
	MaxLength   int            `json:"maxLength,omitzero"`
	MinItems    int            `json:"minItems,omitzero"`
	MaxItems    int            `json:"maxItems,omitzero"`
	// Enum and EnumNames are the way to write a choice that every version of the protocol knows.
	Enum      []string          `json:"enum,omitempty"`
	EnumNames []string          `json:"enumNames,omitempty"`
	Items     *elicitationItems `json:"items,omitzero"`
	Default   jsontext.Value    `json:"default,omitzero"`
}

type elicitationItems struct {
	Type string   `json:"type"`
	Enum []string `json:"enum"`
}

// ElicitationFields returns the form's fields, if each is one plain value or a choice of texts, and none depends on another.
func (f *Form) ElicitationFields(env Env) (fields []ElicitationField, ok bool) {
	f.exclusive(func() {
		root := f.bind(&binder{Env: env}, env.Prefill)
		ok = root.Kind == Group && root.Add == nil && len(root.base.forks) == 0
		for _, n := range root.Children {
			if n.Kind != Absent {
				field, flat := n.elicitationField(env.Prefill.Get(n.key))
				fields, ok = append(fields, field), ok && flat
			}
		}
	})
	return fields, ok
}

func (n *Node) elicitationField(given *jsontree.Value) (flat ElicitationField, ok bool) {
	fl := n.base
	if fl == nil || n.role != asMember || n.ReadOnly || len(fl.forks) > 0 {
		return flat, false
	}
	flat = ElicitationField{Key: n.key, Required: n.needed, Title: n.Label, Description: fl.description}
	if start := cmp.Or(given, fl.fallback); start != nil && !isNull(start) && schema.Accepts(fl.schemas, start) && (given != nil || fl.widget != Checkbox) {
		flat.Default = start.JSON()
	}
	var values, labels []string
	for i, o := range fl.options {
		if o.Value.Is(jsontree.String) && i < len(n.Options) && n.Options[i].Value == o.Token {
			values, labels = append(values, o.Value.Text), append(labels, cmp.Or(o.Title, o.Value.Text))
		}
	}
	switch texts := len(values) > 0 && len(values) == len(fl.options); {
	case fl.types == tBoolean || fl.widget == Checkbox:
		flat.Type = "boolean"
	case n.Kind == One && texts:
		flat.Type, flat.Enum = "string", values
		if !slices.Equal(labels, values) {
			flat.EnumNames = labels
		}
	case n.Kind == Many && texts && slices.Equal(labels, values):
		flat.Type, flat.Items, flat.MinItems, flat.MaxItems = "array", &elicitationItems{"string", values}, max(0, fl.minItems), max(0, fl.maxItems)
	case fl.kind == Input && fl.types.only(tNumber):
		flat.number(fl)
	case fl.kind == Input && fl.types == tString && (fl.widget == "" || fl.widget == Textarea):
		flat.Type, flat.MinLength, flat.MaxLength = "string", max(0, fl.minLength), max(0, fl.maxLength)
		if slices.Contains([]string{"email", "uri", "date", "date-time"}, fl.format) {
			flat.Format = fl.format
		}
	}
	return flat, flat.Type != ""
}

func (flat *ElicitationField) number(fl *field) {
	flat.Type = "number"
	if fl.whole() {
		flat.Type = "integer"
	}
	if fl.low != nil {
		flat.Minimum = jsontext.Value(decimal(fl.low))
	}
	if fl.high != nil {
		flat.Maximum = jsontext.Value(decimal(fl.high))
	}
}
