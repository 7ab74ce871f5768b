package wire

import (
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"

	"sayso/app/fault"
)

// Components are the schemas of an OpenAPI document, each named after its type. Generated clients take over these names, so they are public.
type Components map[string]*Schema

// Refer returns a type's schema. That of a named type is a reference, and c gains what it refers to.
func (c Components) Refer(t reflect.Type) *Schema {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := componentName(t)
	if name == "" {
		return describe(t, c.member)
	}
	if c[name] == nil {
		c[name] = c.define(t)
	}
	return &Schema{Ref: componentsPath + name}
}

const componentsPath = "#/components/schemas/"

// componentName returns "" for a type that is not Sayso's own.
func componentName(t reflect.Type) string {
	switch t.PkgPath() {
	case reflect.TypeFor[Status]().PkgPath():
		return t.Name()
	case reflect.TypeFor[fault.Problem]().PkgPath():
		return "Problem" + strings.TrimPrefix(t.Name(), "Problem")
	}
	return ""
}

func (c Components) define(t reflect.Type) *Schema {
	seconds := &Schema{Type: "number", Description: "Seconds."}
	switch t {
	case reflect.TypeFor[Duration]():
		return &Schema{AnyOf: []*Schema{{Type: "string", Description: "Such as 30m, 48h, 7d or P7D."}, seconds}}
	case reflect.TypeFor[Expiry]():
		return &Schema{AnyOf: []*Schema{c.Refer(reflect.TypeFor[Duration]()), {Type: "string", Format: "date-time"}}}
	case reflect.TypeFor[Policy]():
		count := &Schema{Type: "integer"}
		return &Schema{AnyOf: []*Schema{
			{Type: "string", Enum: Encode([]Policy{PolicyAny, PolicyAll, PolicyMajority})},
			{Type: "object", Required: []string{"n"}, Properties: map[string]*Schema{"n": count}},
			count,
			{Type: "string", Pattern: "^[0-9]+$"},
		}}
	case reflect.TypeFor[DeliveryType]():
		return &Schema{AnyOf: []*Schema{c.Refer(reflect.TypeFor[EventType]()), c.Refer(reflect.TypeFor[MailPurpose]())}}
	}
	schema := describe(t, c.member)
	schema.Enum = enumOf(t)
	return schema
}

// member describes a field or an item. The tag "only" narrows a field's enum, and "holds" gives the shape of one that is raw JSON.
func (c Components) member(t reflect.Type, tag reflect.StructTag) *Schema {
	if only := tag.Get("only"); only != "" {
		return &Schema{Type: "string", Enum: Encode(strings.Split(only, ","))}
	}
	switch tag.Get("holds") {
	case "object":
		return &Schema{Type: "object", AdditionalProperties: &Schema{}}
	case "theme":
		t = reflect.TypeFor[Theme]()
	case "sections":
		t = reflect.TypeFor[[]Section]()
	case "changes":
		t = reflect.TypeFor[[]Change]()
	}
	return c.Refer(t)
}

// Input returns an operation's input as REST takes it, with the descriptions that its tool has. The requestId is in the path.
func (c Components) Input(t reflect.Type) *Schema {
	schema := describe(t, c.member)
	if _, inPath := t.FieldByName("Target"); inPath {
		delete(schema.Properties, "requestId")
	}
	var words descriptions
	if text, ok := toolSchema(t); ok {
		_ = json.Unmarshal(text, &words) // embedded, and read by a test
	}
	c.annotate(schema, words)
	return schema
}

// Name puts a type's schema among the components, and returns a reference to it.
func (c Components) Name(t reflect.Type, schema *Schema) *Schema {
	c[t.Name()] = schema
	return &Schema{Ref: componentsPath + t.Name()}
}

// descriptions are the words of a tool's input schema.
type descriptions struct {
	Description string                  `json:"description"`
	Properties  map[string]descriptions `json:"properties"`
	Items       *descriptions           `json:"items"`
}

func (c Components) annotate(schema *Schema, words descriptions) {
	if words.Description != "" {
		schema.Description = words.Description
	}
	if schema.Ref != "" {
		schema = c[strings.TrimPrefix(schema.Ref, componentsPath)]
	}
	for name, member := range schema.Properties {
		c.annotate(member, words.Properties[name])
	}
	if words.Items != nil {
		c.annotate(schema.Items, *words.Items)
	}
}
