package form

import (
	"strings"

	"sayso/render/jsontree"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// graph is all the subschemas of one document.
type graph struct {
	root       *schema
	byLocation map[string]*schema
	budget     *budget
	// Schemas that the document does not spell out.
	anything, nothing *schema
	file              *schema
	ofType            map[types]*schema

	// Needed only while it is built.
	doc              *document
	compiler         *jsonschema.Compiler
	base             string
	refsHaveSiblings bool
	count            int
	refusal          *SchemaError
}

func newGraph(doc *document, compiler *jsonschema.Compiler, root *jsonschema.Schema) (*graph, *SchemaError) {
	g := &graph{
		byLocation: map[string]*schema{}, budget: newBudget(), ofType: map[types]*schema{},
		doc: doc, compiler: compiler, base: root.Location,
		refsHaveSiblings: root.Draft == jsonschema.Draft2019 || root.Draft == jsonschema.Draft2020,
	}
	g.anything = g.invent(func(s *jsonschema.Schema) { s.Always = new(true) })
	g.nothing = g.invent(func(s *jsonschema.Schema) { s.Always = new(false) })
	g.file = g.invent(func(*jsonschema.Schema) {})
	g.file.raw, _ = jsontree.Parse([]byte(`{"x-sayso":{"widget":"file"}}`))
	for _, t := range typeNames {
		g.ofType[t.types] = g.invent(func(s *jsonschema.Schema) { s.Types = []string{t.name} })
	}
	g.root = g.wrap(root)
	fanOuts := map[*schema]int{}
	for _, s := range g.byLocation {
		g.fanOut(s, fanOuts)
	}
	if g.refusal != nil {
		return nil, g.refusal
	}
	(&cycles{order: map[*schema]int{}}).mark(g.root)
	for _, s := range g.byLocation {
		s.listOptions()
		for _, c := range s.conditions {
			if c.by == byTest {
				c.triggers = c.test.mentioned()
			}
		}
	}
	if g.budget.doubtful() {
		return nil, refuse("", slowAdvice)
	}
	g.doc, g.compiler = nil, nil
	return g, nil
}

func (g *graph) fail(refusal *SchemaError) {
	if g.refusal == nil {
		g.refusal = refusal
	}
}

// wrap returns the schema for a compiled one, or nil for nil.
func (g *graph) wrap(compiled *jsonschema.Schema) *schema {
	if compiled == nil {
		return nil
	}
	s, known := g.byLocation[compiled.Location]
	if known && s.Schema == compiled {
		return s
	}
	if known || !strings.HasPrefix(compiled.Location, g.base) { // the compiler has the drafts' own schemas built in
		g.fail(refuse(findRef(g.doc.root, "", func(ref string) bool { return strings.Contains(ref, "json-schema.org") }), remoteAdvice))
		return g.anything
	}
	g.count++
	pointer := pointerOf(compiled.Location)
	s = &schema{Schema: compiled, id: g.count, raw: g.doc.root.Find(pointer), pointer: pointer, budget: g.budget}
	s.Extensions = map[string]jsonschema.ExtSchema{"sayso": extension{s}}
	g.byLocation[compiled.Location] = s
	g.pinDynamicRefs(s)
	g.link(s)
	return s
}

func (g *graph) wrapAll(compiled []*jsonschema.Schema) []*schema {
	var list []*schema
	for _, c := range compiled {
		if c != nil {
			list = append(list, g.wrap(c))
		}
	}
	return list
}

// wrapEither is wrap for the keywords that the validator keeps as a schema or a bool.
func (g *graph) wrapEither(compiled any) *schema {
	switch c := compiled.(type) {
	case *jsonschema.Schema:
		return g.wrap(c)
	case bool:
		if c {
			return g.anything
		}
		return g.nothing
	}
	return nil
}

func (g *graph) invent(define func(*jsonschema.Schema)) *schema {
	compiled := &jsonschema.Schema{
		MinProperties: -1, MaxProperties: -1, MinItems: -1, MaxItems: -1, MaxContains: -1, MinLength: -1, MaxLength: -1,
	}
	define(compiled)
	g.count++
	return &schema{Schema: compiled, id: g.count, budget: g.budget}
}

func (g *graph) requiring(keys []string) *schema {
	return g.invent(func(s *jsonschema.Schema) { s.Required = keys })
}

func (g *graph) pattern(source, pointer string) *pattern {
	p, err := compilePattern(source, g.budget)
	if err != nil {
		g.fail(refuse(pointer, "This is no regular expression that JavaScript would accept: %v.", err))
	}
	return p
}

// pinDynamicRefs turns $dynamicRef and $recursiveRef into plain references, so
// that the form and the validator cannot disagree about their target.
func (g *graph) pinDynamicRefs(s *schema) {
	if target := s.RecursiveRef; target != nil {
		if root := g.byLocation[g.base]; target.RecursiveAnchor && root.RecursiveAnchor {
			target = root.Schema
		}
		s.AllOf, s.RecursiveRef = append(s.AllOf, target), nil
	}
	if target := s.DynamicRef; target != nil {
		if name := target.DynamicAnchor; name != "" && strings.HasSuffix(s.raw.Get("$dynamicRef").Str(), "#"+name) {
			target = g.override(s, target)
		}
		s.AllOf, s.DynamicRef = append(s.AllOf, target), nil
	}
}

// override returns the $dynamicAnchor that takes the place of target.
func (g *graph) override(from *schema, target *jsonschema.Schema) *jsonschema.Schema {
	var candidates []string
	for _, a := range g.doc.anchors {
		if a.name == target.DynamicAnchor && a.outermost {
			candidates = []string{a.pointer}
			break
		}
		if a.name == target.DynamicAnchor && a.pointer != pointerOf(target.Location) {
			candidates = append(candidates, a.pointer)
		}
	}
	if len(candidates) > 1 {
		g.fail(refuse(from.pointer+"/$dynamicRef", "This reference has a different target for each use. Write out each use with a plain $ref."))
	}
	if len(candidates) == 1 {
		if other, err := g.compiler.Compile(documentURL + fragment(candidates[0])); err == nil {
			return other
		}
	}
	return target
}
