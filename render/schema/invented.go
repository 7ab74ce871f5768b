package schema

import (
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/render/jsontree"
)

// A form also needs schemas that its document does not have.

// basicParts are the same for every Graph, and nothing changes them.
type basicParts struct {
	anything, nothing, empty *jsonschema.Schema
	fileHint                 *jsontree.Value
}

var sharedParts = sync.OnceValue(func() basicParts {
	parts := basicParts{
		anything: withoutRules(), nothing: withoutRules(), empty: withoutRules(),
		fileHint: jsontree.Stored(`{"x-sayso":{"widget":"file"}}`),
	}
	parts.anything.Always = new(true)
	parts.nothing.Always = new(false)
	return parts
})

func (g *Graph) inventBasics() {
	parts := sharedParts()
	g.Anything = g.newSchema(parts.anything)
	g.Nothing = g.newSchema(parts.nothing)
	g.File = g.newSchema(parts.empty)
	g.File.Raw = parts.fileHint
}

// OfType returns the schema that asks for one JSON type, such as "object", and for nothing else.
// It is made on first use, since most forms need none.
func (g *Graph) OfType(name string) *Schema {
	if g.ofType[name] == nil {
		compiled := withoutRules()
		compiled.Types = []string{name}
		g.ofType[name] = g.newSchema(compiled)
	}
	return g.ofType[name]
}

func (g *Graph) requiring(keys []string) *Schema {
	compiled := withoutRules()
	compiled.Required = keys
	return g.newSchema(compiled)
}

func withoutRules() *jsonschema.Schema { return ownRules(nil, draft2020) } // any draft would do
