package schema

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sayso/render/jsontree"
)

// taggedBranch is what one branch of a union says of the discriminator's field, the tag.
type taggedBranch struct {
	name     string            // of the schema that it refers to
	listed   []*jsontree.Value // the tag's values; nil if it lists none
	required bool
	notText  bool // the tag is a number or a boolean
	closed   bool // it allows no such field
	// It settles the tag in a way of its own, such as by a further union, or is no object.
	settled bool
}

// applyDiscriminator makes each branch of a union require the tag, with the value that OpenAPI gives
// it: its key in mapping, or else its schema's name. Without that, branches that look alike could
// not be told apart, and an answer could name one branch and follow another.
func (n *normaliser) applyDiscriminator(s *subschema) {
	written := s.given.Get("discriminator")
	if written == nil {
		return
	}
	tag := cmp.Or(written.Str(), written.Get("propertyName").Str()) // Swagger 2 has the bare name
	unions := unionsOf(s.normal)
	switch {
	case tag == "":
		n.fault(written, `Name the field that tells the branches apart: {"propertyName": "kind"}.`)
		return
	case len(unions) == 0:
		n.warn(written, "A discriminator picks one schema of a oneOf or anyOf beside it. There is none, so no subtype's rules are checked. List the subtypes under oneOf.")
		return
	}
	mapped := map[string][]string{} // a schema's name → its tags
	for _, m := range written.Get("mapping").Members() {
		name := lastName(m.Value.Str())
		mapped[name] = append(mapped[name], m.Key)
	}
	union, shared := unions[0], n.partsOf(s.normal)
	branches := make([]taggedBranch, len(union.Items))
	uses := map[string]int{} // how many branches list a value
	for i, branch := range union.Items {
		branches[i] = n.readBranch(branch, shared, tag)
		for _, v := range branches[i].listed {
			uses[v.Canonical()]++
		}
	}
	for i, b := range branches {
		values := b.tagValues(mapped, uses)
		switch {
		case b.settled:
		case values == nil:
			n.warn(n.origins[union.Items[i]], "The discriminator gives this branch no value of %q, so the field does not pick it. List the field in its properties, with a const.", tag)
		case len(values) != len(b.listed) || !b.required:
			union.Items[i] = n.withTag(union.Items[i], tag, values, b)
		}
	}
}

// readBranch looks at a branch together with the parts that all branches share.
func (n *normaliser) readBranch(branch *jsontree.Value, shared []*jsontree.Value, tag string) taggedBranch {
	b := taggedBranch{name: lastName(n.byWritten[n.origins[branch]].given.Get("$ref").Str())}
	own := n.partsOf(branch)
	for _, part := range own {
		b.settled = b.settled || isFalse(part) || typedKinds(part)&objects == 0 || n.branchesOn(part, tag)
	}
	n.budget.Take(len(shared))
	for _, part := range slices.Concat(own, shared) {
		b.required = b.required || requires(part, tag)
		field := part.Get("properties").Get(tag)
		if field == nil {
			b.closed = b.closed || isFalse(part.Get("additionalProperties"))
			continue
		}
		for _, rule := range n.partsOf(field) {
			b.listed = n.common(b.listed, listedValues(rule))
			b.settled = b.settled || len(unionsOf(rule)) > 0
			b.notText = b.notText || typedKinds(rule)&texts == 0
		}
	}
	return b
}

// branchesOn reports whether s is a union whose own branches may settle the tag.
func (n *normaliser) branchesOn(s *jsontree.Value, tag string) bool {
	settles := func(part *jsontree.Value) bool {
		return part.Get("properties").Get(tag) != nil || len(unionsOf(part)) > 0
	}
	for _, union := range unionsOf(s) {
		for _, branch := range union.Items {
			if slices.ContainsFunc(n.partsOf(branch), settles) {
				return true
			}
		}
	}
	return false
}

// common returns the values that both lists have, where nil stands for all values.
func (n *normaliser) common(a, b []*jsontree.Value) []*jsontree.Value {
	if !n.budget.Take(len(a)+len(b)) || b == nil {
		return a
	}
	if a == nil {
		return b
	}
	inB := map[string]bool{}
	for _, v := range b {
		inB[v.Canonical()] = true
	}
	return slices.DeleteFunc(slices.Clone(a), func(v *jsontree.Value) bool { return !inB[v.Canonical()] })
}

// tagValues returns the values of the tag that pick b, or nil if it has none.
func (b taggedBranch) tagValues(mapped map[string][]string, uses map[string]int) []*jsontree.Value {
	names := mapped[b.name]
	switch {
	case b.closed:
		return nil
	case b.name == "":
		return b.listed
	case b.listed != nil && !slices.ContainsFunc(b.listed, func(v *jsontree.Value) bool { return uses[v.Canonical()] > 1 }):
		return b.listed
	case names == nil:
		names = []string{b.name}
	}
	// A mapping's keys are strings even where the tag is a number, and a schema's name may have a capital.
	var values []*jsontree.Value
	if b.listed == nil {
		for _, name := range stringList(names).Items {
			if !b.notText {
				values = append(values, name)
			} else if plain := unquoted(name); plain != name {
				values = append(values, plain)
			}
		}
	}
	for _, v := range b.listed {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, v.Text) }) {
			values = append(values, v)
		}
	}
	return values
}

// withTag returns a schema that asks for all of branch, and for the tag to have one of values.
func (n *normaliser) withTag(branch *jsontree.Value, tag string, values []*jsontree.Value, b taggedBranch) *jsontree.Value {
	origin := n.origins[branch]
	rule := n.invent(origin)
	require(rule, tag)
	if len(values) != len(b.listed) {
		field := n.invent(origin)
		field.Set("enum", jsontree.NewArray(values...))
		rule.Set("properties", jsontree.NewObject())
		rule.Get("properties").Set(tag, field)
	}
	both := n.invent(origin)
	both.Set("allOf", jsontree.NewArray(branch, rule))
	return both
}

// lastName returns the name at the end of a reference such as #/components/schemas/Cat.
func lastName(ref string) string {
	_, name := path.Split(cmp.Or(pointerOf(ref), ref))
	return name
}
