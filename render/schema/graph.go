package schema

import (
	"iter"
	"maps"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// Graph is all the subschemas of one document. They share one Budget, so only
// one caller may use them at a time.
type Graph struct {
	Root *Schema
	// Anything and Nothing are the schemas true and false.
	Anything, Nothing *Schema
	// File asks for the file widget, and for nothing else.
	File   *Schema
	Budget *Budget
	// Warnings are about keywords that do not do what they seem to.
	Warnings []Issue

	byLocation map[string]*Schema
	ofType     map[string]*Schema // those that have been asked for
	count      int

	// Needed only while it is built.
	doc     *document
	refusal *Error
}

func newGraph(doc *document, root *jsonschema.Schema) (*Graph, *Error) {
	g := &Graph{
		byLocation: map[string]*Schema{}, Budget: doc.budget, Warnings: doc.warnings, ofType: map[string]*Schema{}, doc: doc,
	}
	g.Budget.Reset()
	g.inventBasics()
	g.Root = g.wrap(root)
	fanOuts := map[*Schema]int{}
	for _, s := range g.byLocation {
		g.fanOut(s, fanOuts)
	}
	if g.refusal != nil {
		return nil, g.refusal
	}
	(&cycles{order: map[*Schema]int{}}).mark(g.Root)
	for _, s := range g.byLocation {
		s.listOptions()
		for _, c := range s.Conditions {
			if c.If != nil {
				c.Keys = c.If.Mentioned()
			}
		}
	}
	if g.Budget.Doubtful() {
		return nil, g.Budget.TooSlow()
	}
	g.doc = nil
	return g, nil
}

// All yields the subschemas that the root leads to, in no order.
func (g *Graph) All() iter.Seq[*Schema] { return maps.Values(g.byLocation) }

func (g *Graph) fail(refusal *Error) {
	if g.refusal == nil {
		g.refusal = refusal
	}
}

// wrap returns the schema for a compiled one, or nil for nil.
func (g *Graph) wrap(compiled *jsonschema.Schema) *Schema {
	if compiled == nil {
		return nil
	}
	if known := g.byLocation[compiled.Location]; known != nil {
		return known
	}
	s := g.newSchema(compiled)
	pointer := pointerOf(compiled.Location)
	s.Raw, s.Pointer = g.doc.normal.Find(pointer), g.doc.writtenPointer(pointer)
	compiled.Extensions = map[string]jsonschema.ExtSchema{"sayso": extension{s}}
	g.byLocation[compiled.Location] = s
	g.link(s)
	return s
}

func (g *Graph) wrapAll(compiled []*jsonschema.Schema) []*Schema {
	var list []*Schema
	for _, c := range compiled {
		if c != nil {
			list = append(list, g.wrap(c))
		}
	}
	return list
}

// wrapEither is wrap for the keywords that the validator keeps as a schema or a bool.
func (g *Graph) wrapEither(compiled any) *Schema {
	switch c := compiled.(type) {
	case *jsonschema.Schema:
		return g.wrap(c)
	case bool:
		if c {
			return g.Anything
		}
		return g.Nothing
	}
	return nil
}

func (g *Graph) newSchema(c *jsonschema.Schema) *Schema {
	g.count++
	return &Schema{
		ID: g.count, Types: c.Types, Format: c.Format, Required: c.Required, UniqueItems: c.UniqueItems, compiled: c, budget: g.Budget,
		Limits: Limits{
			Minimum: c.Minimum, ExclusiveMinimum: c.ExclusiveMinimum, Maximum: c.Maximum, ExclusiveMaximum: c.ExclusiveMaximum,
			MultipleOf: c.MultipleOf, MinLength: c.MinLength, MaxLength: c.MaxLength, MinItems: c.MinItems, MaxItems: c.MaxItems,
			MinContains: c.MinContains, MaxContains: c.MaxContains, MinProperties: c.MinProperties, MaxProperties: c.MaxProperties,
		},
	}
}
