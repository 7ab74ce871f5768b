package wire

import (
	"reflect"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// Schema is a JSON Schema, with the keywords that describing this package's types takes.
type Schema struct {
	Ref                  string             `json:"$ref,omitzero"`
	Type                 string             `json:"type,omitzero"`
	Format               string             `json:"format,omitzero"`
	Pattern              string             `json:"pattern,omitzero"`
	Enum                 JSON               `json:"enum,omitzero"`
	AnyOf                []*Schema          `json:"anyOf,omitempty"`
	Description          string             `json:"description,omitzero"`
	Required             []string           `json:"required,omitempty"`
	Properties           map[string]*Schema `json:"properties,omitempty"`
	Items                *Schema            `json:"items,omitzero"`
	AdditionalProperties *Schema            `json:"additionalProperties,omitzero"`
}

// memberDescriber returns the schema of a struct's field, or of a list's items, which have no tag.
type memberDescriber func(reflect.Type, reflect.StructTag) *Schema

func describe(t reflect.Type, member memberDescriber) *Schema {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return &Schema{Type: "string", Format: "date-time"}
	case t == reflect.TypeFor[Duration]():
		return &Schema{Type: "string"}
	case t == reflect.TypeFor[Summary]():
		return &Schema{Type: "object", AdditionalProperties: member(reflect.TypeFor[Tally](), "")}
	case t == reflect.TypeFor[JSON](), t.Implements(reflect.TypeFor[json.Marshaler]()):
		return &Schema{Description: "Any JSON."}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem(), member)
	case reflect.String:
		return &Schema{Type: "string"}
	case reflect.Bool:
		return &Schema{Type: "boolean"}
	case reflect.Float64:
		return &Schema{Type: "number"}
	case reflect.Slice:
		return &Schema{Type: "array", Items: member(t.Elem(), "")}
	case reflect.Struct:
		return describeStruct(t, member)
	default:
		return &Schema{Type: "integer"}
	}
}

// describeStruct takes a field's doc tag for its description.
func describeStruct(t reflect.Type, member memberDescriber) *Schema {
	schema := &Schema{Type: "object", Properties: map[string]*Schema{}}
	names, fields := fieldsOf(t)
	for i, name := range names {
		field := t.FieldByIndex(fields[i])
		schema.Properties[name] = member(field.Type, field.Tag)
		if doc := field.Tag.Get("doc"); doc != "" {
			schema.Properties[name].Description = doc
		}
		if !strings.Contains(field.Tag.Get("json"), ",omit") {
			schema.Required = append(schema.Required, name)
		}
	}
	return schema
}
