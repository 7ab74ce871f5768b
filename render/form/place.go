package form

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// failure is one keyword that the validator found broken.
type failure struct {
	*jsonschema.ValidationError
	schema  *schema
	keyword string // "" where the schema is false
}

// place follows one of the validator's errors down to the keywords that failed.
func (c *checker) place(e *jsonschema.ValidationError) {
	const mostExtra = 100
	if len(c.extra) >= mostExtra {
		return
	}
	f := c.failureOf(e)
	if f.schema == nil || f.onlyWraps() {
		for _, cause := range e.Causes {
			c.place(cause)
		}
		return
	}
	pointer, _ := url.PathUnescape(e.InstanceLocation)
	n, exact := c.nearest(pathOf(pointer), f.schema)
	switch {
	case exact:
		c.placeAt(n, f)
	case !c.exact:
		n.fail(c.complaint(n, f.schema, f.keyword))
	case len(n.strays) == 0: // else the key is unknown, which says enough
		stranger := &Node{field: c.form.field(setOf(f.schema))}
		c.extra = append(c.extra, Fault{Pointer: pointer, Message: c.complaint(stranger, f.schema, f.keyword)})
	}
}

// onlyWraps is true of an error such as that of $ref or allOf, whose causes say it all.
func (f failure) onlyWraps() bool {
	return len(f.Causes) > 0 && f.keyword != "anyOf" && f.keyword != "oneOf" && f.keyword != "minContains"
}

// placeAt puts a failure on the node of the value that failed, or on the child that is to blame.
func (c *checker) placeAt(n *Node, f failure) {
	switch f.keyword {
	case "anyOf", "oneOf":
		c.placeUnion(n, f)
		return
	case "not":
		if c.placeNot(n, f.schema) {
			return
		}
	case "required", "dependentRequired", "dependencies", "minItems", "minProperties":
		if hasFault(n) || n.undecided && f.keyword == "required" { // the missing fields, or the open question, say so themselves
			return
		}
	case "additionalProperties":
		if hasFault(n) || c.exact && len(n.strays) > 0 {
			return
		}
	case "uniqueItems":
		n = cmp.Or(repeatedItem(n), n)
	}
	n.fail(c.complaint(n, f.schema, f.keyword))
}

// failureOf splits an error's location into a schema and its keyword.
func (c *checker) failureOf(e *jsonschema.ValidationError) failure {
	known := c.form.graph.byLocation
	location := e.AbsoluteKeywordLocation
	if s := known[location]; s != nil && (s.Always != nil && !*s.Always || e.Message == "" || e.KeywordLocation == "") {
		return failure{e, s, ""}
	}
	for i := strings.LastIndexByte(location, '/'); i > 0; i = strings.LastIndexByte(location[:i], '/') {
		if s := known[location[:i]]; s != nil {
			keyword, _, _ := strings.Cut(location[i+1:], "/")
			return failure{e, s, keyword}
		}
	}
	return failure{ValidationError: e}
}

// nearest returns the node at a path to which s applies, or the closest one above it.
func (c *checker) nearest(path string, s *schema) (n *Node, exact bool) {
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

// placeUnion reports the faults of the chosen branch alone.
func (c *checker) placeUnion(n *Node, f failure) {
	u := f.schema.unions[slices.IndexFunc(f.schema.unions, func(u *union) bool { return u.keyword == f.keyword })]
	chosen := slices.IndexFunc(u.branches, func(b *schema) bool { return n.field.has[b] })
	severalHold := len(f.Causes) == 0
	switch question := n.openQuestion(u); {
	case chosen >= 0 && !severalHold:
		c.place(f.Causes[chosen])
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
func (n *Node) openQuestion(u *union) *Node {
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
func (c *checker) either(n *Node, u *union, id string) string {
	var choices []string
	for _, branch := range u.branches {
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

// placeNot blames the last of the fields that "not" is about, and reports whether there is one.
func (c *checker) placeNot(n *Node, s *schema) bool {
	message := "error.combination"
	if len(s.not.properties) == 0 {
		message = "error.unwanted"
	}
	for _, key := range slices.Backward(s.not.mentioned()) {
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
