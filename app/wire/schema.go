package wire

import (
	"embed"
	"reflect"
)

// Each input's schema is in a file named after its type. They are flat, and say
// limits in words, since some clients drop $ref, oneOf, minimum and default.
//
//go:embed schemas
var schemas embed.FS

// InputSchema returns the JSON Schema of an operation's input.
func InputSchema[In any]() JSON {
	text, err := schemas.ReadFile("schemas/" + reflect.TypeFor[In]().Name() + ".json")
	schema := JSON(text)
	if err == nil {
		err = schema.Compact()
	}
	if err != nil {
		panic(err) // embedded, and read by a test
	}
	return schema
}
