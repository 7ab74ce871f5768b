package wire

import (
	"embed"
	"errors"
	"io/fs"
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

// InputSchema returns the JSON Schema of an operation's input.
func InputSchema[In any]() JSON {
	text, err := schemas.ReadFile("schemas/" + reflect.TypeFor[In]().Name() + ".json")
	if errors.Is(err, fs.ErrNotExist) { // no tool takes it
		return Encode(SchemaOf[In]())
	}
	schema := JSON(text)
	if err := errors.Join(err, schema.Compact()); err != nil {
		panic(err) // embedded, and read by a test
	}
	return schema
}

// Schema is a JSON Schema, with the keywords that describing this package's types takes.
type Schema struct {
	Type                 JSON               `json:"type,omitzero"`
	Format               string             `json:"format,omitzero"`
	Description          string             `json:"description,omitzero"`
	Required             []string           `json:"required,omitempty"`
	Properties           map[string]*Schema `json:"properties,omitempty"`
	Items                *Schema            `json:"items,omitzero"`
	AdditionalProperties *Schema            `json:"additionalProperties,omitzero"`
}

// SchemaOf describes a type as Encode writes it. A field's doc tag is its description.
func SchemaOf[T any]() *Schema { return describe(reflect.TypeFor[T]()) }

// ToolOutputSchema describes a result or a problem in one flat object, since
// clients hold a tool's errors to its output schema too.
func ToolOutputSchema[Out any]() JSON {
	schema := SchemaOf[Out]()
	schema.Required = nil
	for name, member := range SchemaOf[fault.Problem]().Properties {
		if own := schema.Properties[name]; own == nil {
			schema.Properties[name] = member
		} else if string(own.Type) != string(member.Type) {
			own.Type = nil // Gemini refuses a list of types
			own.Description = strings.TrimSpace(own.Description + " In an error, of the type " + unquoted(member.Type) + ".")
		}
	}
	return Encode(schema)
}

func describe(t reflect.Type) *Schema {
	of := func(name string) *Schema { return &Schema{Type: Encode(name)} }
	switch {
	case t == reflect.TypeFor[time.Time]():
		return &Schema{Type: Encode("string"), Format: "date-time"}
	case t == reflect.TypeFor[Summary]():
		return &Schema{Type: Encode("object"), AdditionalProperties: SchemaOf[Tally]()}
	case t == reflect.TypeFor[JSON](), t.Implements(reflect.TypeFor[json.Marshaler]()):
		return &Schema{Description: "Any JSON."}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem())
	case reflect.String:
		return of("string")
	case reflect.Bool:
		return of("boolean")
	case reflect.Float64:
		return of("number")
	case reflect.Slice:
		return &Schema{Type: Encode("array"), Items: describe(t.Elem())}
	case reflect.Struct:
		return describeStruct(t)
	default:
		return of("integer")
	}
}

func describeStruct(t reflect.Type) *Schema {
	schema := &Schema{Type: Encode("object"), Properties: map[string]*Schema{}}
	names, fields := fieldsOf(t)
	for i, name := range names {
		field := t.FieldByIndex(fields[i])
		schema.Properties[name] = describe(field.Type)
		if doc := field.Tag.Get("doc"); doc != "" {
			schema.Properties[name].Description = doc
		}
		if !strings.Contains(field.Tag.Get("json"), ",omit") {
			schema.Required = append(schema.Required, name)
		}
	}
	return schema
}
