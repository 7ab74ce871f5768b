package schema

import (
	"cmp"
	"slices"
	"strings"

	"sayso/render/jsontree"
)

// recursiveAnchor is the name under which 2019-09's $recursiveAnchor counts as a $dynamicAnchor.
const recursiveAnchor = "$recursiveAnchor"

// readDynamicRefs turns $dynamicRef and $recursiveRef into plain references, so
// that the form and the validator cannot disagree about their target.
func (n *normaliser) readDynamicRefs(s *subschema) {
	for _, name := range []string{"$dynamicRef", "$recursiveRef"} {
		written := s.given.Get(name)
		if written == nil {
			continue
		}
		switch ref := n.reference(written, n.resolveDynamic); {
		case ref == nil:
		case s.normal.Get("$ref") == nil:
			s.normal.Set("$ref", ref)
		default:
			second := n.invent(written)
			second.Set("$ref", ref)
			s.normal.Set("allOf", jsontree.NewArray(append(s.normal.Get("allOf").List(), second)...))
		}
	}
}

// resolveDynamic returns the target that a dynamic reference has on every way to it, or else advice.
func (n *normaliser) resolveDynamic(ref *jsontree.Value) (target *jsontree.Value, advice string) {
	target, advice = n.resolve(ref)
	name := n.anchorSought(ref, target)
	if len(n.dynamicAnchors[name]) < 2 {
		return target, advice
	}
	search := n.searches[name]
	if search == nil {
		search = &anchorSearch{normaliser: n, name: name, seen: map[[2]*jsontree.Value]bool{}, found: map[*jsontree.Value][]*jsontree.Value{}}
		search.visit(n.root, nil)
		n.searches[name] = search
	}
	found := search.found[ref]
	if len(found) != 1 {
		return nil, "This reference has a different target for each use. Write out each use with a plain $ref."
	}
	return found[0], ""
}

// anchorSought returns the name of the anchor that a dynamic reference looks for, or "" if it acts as a plain one.
func (n *normaliser) anchorSought(ref, target *jsontree.Value) string {
	name := target.Get("$dynamicAnchor").Str()
	switch {
	case strings.HasPrefix(flattened(n.places[ref].token), "$recursive") && target.Get(recursiveAnchor).True():
		return recursiveAnchor
	case strings.HasSuffix(ref.Text, "#"+name):
		return name
	}
	return ""
}

// anchorSearch follows every way through the written schema. On each, the first resource that has the anchor wins.
type anchorSearch struct {
	*normaliser
	name  string
	seen  map[[2]*jsontree.Value]bool           // a schema, and the anchor that had won on the way to it
	found map[*jsontree.Value][]*jsontree.Value // a reference → its targets
}

func (a *anchorSearch) visit(s, winner *jsontree.Value) {
	if !s.Is(jsontree.Object) || !a.budget.Take(1) {
		return
	}
	if winner == nil {
		winner = a.dynamicAnchors[a.name][a.places[s].scope.innermostBinding().root]
	}
	if a.seen[[2]*jsontree.Value{s, winner}] {
		return
	}
	a.seen[[2]*jsontree.Value{s, winner}] = true
	for _, m := range s.Members() {
		switch name := keywordName(m); {
		case name == "$ref" && m.Value.Is(jsontree.String):
			target, _ := a.resolve(m.Value)
			a.visit(target, winner)
		case (name == "$dynamicRef" || name == "$recursiveRef") && m.Value.Is(jsontree.String):
			a.followDynamic(m.Value, winner)
		default:
			for sub := range keywords[name].schemasIn(m.Value) {
				a.visit(sub, winner)
			}
		}
	}
}

func (a *anchorSearch) followDynamic(ref, winner *jsontree.Value) {
	target, _ := a.resolve(ref)
	name := a.anchorSought(ref, target)
	if name != a.name { // it may lead to any anchor of its own name
		a.visit(target, winner)
		for _, anchor := range a.dynamicAnchors[name] {
			a.visit(anchor, winner)
		}
		return
	}
	target = cmp.Or(winner, target)
	if !slices.Contains(a.found[ref], target) {
		a.found[ref] = append(a.found[ref], target)
	}
	a.visit(target, winner)
}
