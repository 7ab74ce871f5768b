package wire

import (
	"embed"
	"reflect"
	"strings"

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
