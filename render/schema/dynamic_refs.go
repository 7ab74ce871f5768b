package schema

import (
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// pinDynamicRefs turns $dynamicRef and $recursiveRef into plain references, so
// that the form and the validator cannot disagree about their target.
func (g *Graph) pinDynamicRefs(s *Schema) {
	c := s.compiled
	if target := c.RecursiveRef; target != nil {
		if root := g.byLocation[g.base].compiled; target.RecursiveAnchor && root.RecursiveAnchor {
			target = root
		}
		c.AllOf, c.RecursiveRef = append(c.AllOf, target), nil
	}
	if target := c.DynamicRef; target != nil {
		if name := target.DynamicAnchor; name != "" && strings.HasSuffix(s.Raw.Get("$dynamicRef").Str(), "#"+name) {
			target = g.override(s, target)
		}
		c.AllOf, c.DynamicRef = append(c.AllOf, target), nil
	}
}

// override returns the $dynamicAnchor that takes the place of target.
func (g *Graph) override(from *Schema, target *jsonschema.Schema) *jsonschema.Schema {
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
		g.fail(Refuse(from.Pointer+"/$dynamicRef", "This reference has a different target for each use. Write out each use with a plain $ref."))
	}
	if len(candidates) == 1 {
		if other, err := g.compiler.Compile(documentURL + fragment(candidates[0])); err == nil {
			return other
		}
	}
	return target
}
