package wire

import (
	"embed"
	"reflect"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"sayso/app/fault"
)

// A tool's input schema is in a file named after its type. They are flat, and say
// limits in words, since some clients drop $ref, oneOf, minimum and default.
//
//go:embed schemas
var schemas embed.FS

// InputSchema returns the JSON Schema of a tool's input.
func InputSchema[In any]() JSON {
	schema, _ := toolSchema(reflect.TypeFor[In]())
	if err := schema.Compact(); err != nil {
		panic(err) // embedded, and read by a test
	}
	return schema
}

// toolSchema reports false for an input that no tool takes.
func toolSchema(input reflect.Type) (JSON, bool) {
	text, err := schemas.ReadFile("schemas/" + input.Name() + ".json")
	return text, err == nil
}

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

// SchemaOf describes a type as Encode writes it, for a tool. It has no references, which some clients drop, and
// no enums, by which a client that still has the last release's tool list would refuse a result with a new value.
func SchemaOf[T any]() *Schema { return inline(reflect.TypeFor[T](), "") }

func inline(t reflect.Type, _ reflect.StructTag) *Schema { return describe(t, inline) }

// ToolOutputSchema describes a result or a problem in one flat object, since
// clients hold a tool's errors to its output schema too.
func ToolOutputSchema[Out any]() JSON {
	schema := SchemaOf[Out]()
	schema.Required = nil
	for name, member := range SchemaOf[fault.Problem]().Properties {
		if own := schema.Properties[name]; own == nil {
			schema.Properties[name] = member
		} else if own.Type != member.Type {
			own.Type = "" // Gemini refuses a list of types
			own.Description = strings.TrimSpace(own.Description + " In an error, of the type " + member.Type + ".")
		}
	}
	return Encode(schema)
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
