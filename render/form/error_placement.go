package form

import (
	"cmp"
	"slices"
	"strings"

	"sayso/render/schema"
)

// placeError follows one of the validator's errors down to the keywords that failed.
func (c *checker) placeError(f *schema.Failure) {
	const mostExtra = 100
	if len(c.extra) >= mostExtra {
		return
	}
	if f.OnlyWraps() {
		for _, cause := range f.Causes {
			c.placeError(cause)
		}
		return
	}
	n, exact := c.nearest(pathOf(f.Pointer), f.Schema)
	switch {
	case exact:
		c.placeErrorAt(n, f)
	case !c.exact:
		n.fail(c.keywordMessage(n, f.Schema, f.Keyword))
	case len(n.strays) == 0: // else the key is unknown, which says enough
		stranger := &Node{field: c.form.field(setOf(f.Schema))}
		c.extra = append(c.extra, Fault{Pointer: f.Pointer, Message: c.keywordMessage(stranger, f.Schema, f.Keyword)})
	}
}

// placeErrorAt puts a failure on the node of the value that failed, or on the child that is to blame.
func (c *checker) placeErrorAt(n *Node, f *schema.Failure) {
	switch f.Keyword {
	case "anyOf", "oneOf":
		c.placeUnionError(n, f)
		return
	case "not":
		if c.placeNotError(n, f.Schema) {
			return
		}
	case "required", "dependentRequired", "dependencies", "minItems", "minProperties":
		if hasFault(n) || n.undecided && f.Keyword == "required" { // the missing fields, or the open question, say so themselves
			return
		}
	case "additionalProperties":
		if hasFault(n) || c.exact && len(n.strays) > 0 {
			return
		}
	case "uniqueItems":
		n = cmp.Or(repeatedItem(n), n)
	}
	n.fail(c.keywordMessage(n, f.Schema, f.Keyword))
}

// index lets the nodes that are sent, at and below n, be found by the validator's paths.
func (c *checker) index(n *Node) {
	if visible := n.Kind != Absent || c.exact; visible && n.field != nil {
		path := pathOf(n.pointer)
		c.byPath[path] = append(c.byPath[path], n)
	}
	for _, child := range n.Children {
		switch {
		case child.role == asEntry:
			if key, value := child.Children[0], child.Children[1]; key.value != nil && key.problem == "" {
				c.index(value)
				c.index(key)
			}
		case child.role != asItem || child.isItem():
			c.index(child)
		}
	}
}

func pathOf(pointer string) string {
	for strings.Contains(pointer, "//") {
		pointer = strings.ReplaceAll(pointer, "//", "/")
	}
	return strings.TrimSuffix(pointer, "/")
}

// nearest returns the node at a path to which s applies, or the closest one above it.
func (c *checker) nearest(path string, s *schema.Schema) (n *Node, exact bool) {
	for exact = true; len(c.byPath[path]) == 0; exact = false {
		if path == "" {
			return c.root, false
		}
		path = path[:max(0, strings.LastIndexByte(path, '/'))]
	}
	nodes := c.byPath[path]
	for _, n := range slices.Backward(nodes) {
		if n.field.has[s] {
			return n, exact
		}
	}
	return nodes[0], exact
}

// placeUnionError reports the faults of the chosen branch alone.
func (c *checker) placeUnionError(n *Node, f *schema.Failure) {
	u := f.Schema.Unions[slices.IndexFunc(f.Schema.Unions, func(u *schema.Union) bool { return u.Keyword == f.Keyword })]
	chosen := slices.IndexFunc(u.Branches, func(b *schema.Schema) bool { return n.field.has[b] })
	severalHold := len(f.Causes) == 0
	switch question := n.openQuestion(u); {
	case chosen >= 0 && !severalHold:
		c.placeError(f.Causes[chosen])
	case question != nil:
		question.fail(c.Locale.T("error.choose"))
	case hasFault(n):
	case n.Kind == One || n.Kind == Many:
		n.fail(c.Locale.T("error.option"))
	case n.Kind == Input && n.field.syntax != jsonText, n.choice:
		n.fail(c.Locale.T("error.value"))
	case severalHold:
		n.fail(cmp.Or(c.either(n, u, "error.onlyOne"), c.Locale.T("error.unclearChoice")))
	default:
		n.fail(cmp.Or(c.either(n, u, "error.atLeastOne"), c.Locale.T("error.combination")))
	}
}

// openQuestion returns the child that would pick a branch of u, if it has no answer.
func (n *Node) openQuestion(u *schema.Union) *Node {
	for _, child := range n.Children {
		if child.asks != nil && child.asks.union == u && child.chosen() == nil {
			return child
		}
	}
	for _, k := range n.field.forks {
		if k.by == byTag && k.union == u {
			return n.child(k.triggers[0])
		}
	}
	return nil
}

// either words a union of which each branch requires some of the group's fields.
func (c *checker) either(n *Node, u *schema.Union, id string) string {
	var choices []string
	for _, branch := range u.Branches {
		var labels []string
		for _, key := range branch.Required {
			if child := n.child(key); child != nil {
				labels = append(labels, child.Label)
			}
		}
		if len(labels) == 0 || len(labels) < len(branch.Required) {
			return ""
		}
		choices = append(choices, strings.Join(labels, " + "))
	}
	return c.Locale.T(id, "Fields", strings.Join(choices, ", "))
}

// placeNotError blames the last of the fields that "not" is about, and reports whether there is one.
func (c *checker) placeNotError(n *Node, s *schema.Schema) bool {
	message := "error.combination"
	if len(s.Not.Properties) == 0 {
		message = "error.unwanted"
	}
	for _, key := range slices.Backward(s.Not.Mentioned()) {
		if child := n.child(key); child != nil && child.value != nil && child.Kind != Absent {
			child.fail(c.Locale.T(message))
			return true
		}
	}
	return false
}

func repeatedItem(list *Node) *Node {
	seen := map[string]bool{}
	for _, item := range list.Children {
		key := item.value.Canonical()
		if item.value != nil && seen[key] {
			return item
		}
		seen[key] = true
	}
	return nil
}
