package schema

import (
	"iter"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/render/jsontree"
)

// maxSubschemas counts those that the normaliser has added too.
const maxSubschemas = 12_000

// Graph is all the subschemas of one document. They share one Budget, so only
// one caller may use them at a time.
type Graph struct {
	Root *Schema
	// Written is the document as its author wrote it. It must not be changed.
	Written *jsontree.Value
	// Anything and Nothing are the schemas true and false.
	Anything, Nothing *Schema
	// File asks for the file widget, and for nothing else.
	File   *Schema
	Budget *Budget
	// Warnings are about keywords that do not do what they seem to.
	Warnings []Issue

	schemas []*Schema          // those of the document, as they were reached
	ofType  map[string]*Schema // those that have been asked for
	count   int

	// Needed only while it is built.
	doc      *document
	byNormal map[*jsontree.Value]*Schema
	refusal  *Error
}

func newGraph(doc *document) (*Graph, *Error) {
	g := &Graph{
		Written: doc.root, Budget: doc.budget, Warnings: doc.warnings, ofType: map[string]*Schema{},
		doc: doc, byNormal: map[*jsontree.Value]*Schema{},
	}
	g.Budget.Reset()
	g.inventBasics()
	g.Root = g.schemaOf(doc.normal)
	fanOuts := map[*Schema]int{}
	for _, s := range g.schemas {
		g.fanOut(s, fanOuts)
	}
	if g.refusal != nil {
		return nil, g.refusal
	}
	(&cycles{order: map[*Schema]int{}}).mark(g.Root)
	for _, s := range g.schemas {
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
	g.doc, g.byNormal = nil, nil
	return g, nil
}

// All yields the subschemas that the root leads to.
func (g *Graph) All() iter.Seq[*Schema] { return slices.Values(g.schemas) }

func (g *Graph) fail(refusal *Error) {
	if g.refusal == nil {
		g.refusal = refusal
	}
}

// schemaOf returns the schema for a normalised one.
func (g *Graph) schemaOf(normal *jsontree.Value) *Schema {
	if known := g.byNormal[normal]; known != nil {
		return known
	}
	if len(g.schemas) == maxSubschemas {
		g.fail(Refuse("", "The schema has more than %d subschemas, which is the limit. Split it over several requests.", maxSubschemas))
		return g.Anything
	}
	s := g.newSchema(ownRules(normal, g.doc.declared))
	s.Raw, s.Pointer = normal, g.doc.pointerTo(g.doc.origins[normal])
	s.Pattern, s.TimeLimits = g.doc.patterns[normal], timeLimitsOf(normal)
	s.compiled.Location = "#" + strconv.Itoa(len(g.schemas)) // see keywordOf
	s.compiled.Extensions = map[string]jsonschema.ExtSchema{"sayso": extension{s}}
	g.schemas = append(g.schemas, s)
	g.byNormal[normal] = s
	g.link(s)
	return s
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
