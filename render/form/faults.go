package form

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"sayso/render/jsontree"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// Fault is one thing wrong with an answer.
type Fault struct {
	Pointer string
	Message string
	// ID and Label are those of the node that shows the message.
	ID, Label string
	// Where the fault is an unknown key: that key, and those that would do.
	Key   string
	Known []string
}

// checker validates a tree's value and puts each message on its node.
type checker struct {
	*binder
	root *Node
	// The validator leaves empty keys out of its paths, so one path may have several nodes.
	byPath map[string][]*Node
	extra  []Fault // those with no node of their own
}

func (b *binder) check(root *Node) []Fault {
	c := &checker{binder: b, root: root, byPath: map[string][]*Node{}}
	c.index(root, "")
	c.demand(root)
	if root.value != nil {
		err := validate(b.form.graph.root.Schema, root.value.Any())
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
			c.place(invalid)
		}
		faults := c.faults()
		if budget := b.form.graph.budget; len(faults) == 0 && (budget.spent() || len(budget.slow) > 0) {
			root.Error = b.Locale.T("error.complex")
		} else if len(faults) == 0 && err != nil {
			root.Error = b.Locale.T("error.combination")
		} else {
			return faults
		}
	}
	return c.faults()
}

// index gives each node its pointer. A node without a value gets the one that it would have.
func (c *checker) index(n *Node, pointer string) {
	n.pointer = pointer
	if n.field != nil {
		c.byPath[pathOf(pointer)] = append(c.byPath[pathOf(pointer)], n)
	}
	items := 0
	for _, child := range n.Children {
		switch child.role {
		case asMember:
			c.index(child, jsontree.Pointer(pointer, child.key))
		case asItem:
			if child.value != nil || child.needed || child.problem != "" {
				c.index(child, pointer+"/"+strconv.Itoa(items))
				items++
			}
		case asEntry:
			key, value := child.Children[0], child.Children[1]
			if child.touched {
				c.index(value, jsontree.Pointer(pointer, value.key))
				c.index(key, value.pointer)
			}
		case asWhole, helper:
			c.index(child, pointer)
		}
	}
}

func pathOf(pointer string) string {
	for strings.Contains(pointer, "//") {
		pointer = strings.ReplaceAll(pointer, "//", "/")
	}
	return strings.TrimSuffix(pointer, "/")
}

// demand reports what could not be read or is missing, in all that is part of the answer.
func (c *checker) demand(n *Node) {
	switch {
	case n.problem != "":
		n.Error = n.problem
	case n.value == nil && n.needed && n.Widget == Bare && len(n.Children) > 0:
		if last := n.Children[len(n.Children)-1]; last.role == asWhole {
			c.demand(last)
		} else {
			last.Error = c.missing(last)
		}
		return
	case n.value == nil && n.needed:
		n.Error = c.missing(n)
	}
	if c.exact && n.value.Is(jsontree.Object) {
		for _, key := range n.strays {
			c.unknown(n, key)
		}
	}
	if n.value.Is(jsontree.Object) || n.value.Is(jsontree.Array) && n.Kind == List || n.touched && !c.exact || n.role == asEntry && n.touched {
		for _, child := range n.Children {
			if child.role != helper || n.role == asEntry {
				c.demand(child)
			}
		}
	} else if len(n.Children) > 0 && n.value != nil && n.Children[len(n.Children)-1].role == asWhole {
		c.demand(n.Children[len(n.Children)-1])
	}
}

func (c *checker) unknown(n *Node, key string) {
	c.extra = append(c.extra, Fault{Pointer: jsontree.Pointer(n.pointer, key), Key: key, Known: n.field.knownKeys()})
}

// place follows one of the validator's errors down to the keywords that failed.
func (c *checker) place(e *jsonschema.ValidationError) {
	s, keyword := c.keywordOf(e)
	pointer, _ := url.PathUnescape(e.InstanceLocation)
	n, exact := c.nearest(pathOf(pointer), s)
	switch {
	case s == nil || len(e.Causes) > 0 && keyword != "anyOf" && keyword != "oneOf" && keyword != "minContains":
		for _, cause := range e.Causes {
			c.place(cause)
		}
	case keyword == "anyOf" || keyword == "oneOf":
		c.placeUnion(n, e, s, keyword)
	case !exact && c.exact && keyword == "" && n.Kind == Group: // demand has reported the key
	case !exact && c.exact:
		c.extra = append(c.extra, Fault{Pointer: pointer, Message: c.complaint(&Node{field: c.form.field(setOf(s))}, s, keyword)})
	case !exact:
		n.fail(c.complaint(n, s, keyword))
	case keyword == "additionalProperties" && (len(n.strays) > 0 || hasFault(n)):
	case (keyword == "required" || strings.HasPrefix(keyword, "dependen")) && hasFault(n):
	case keyword == "not":
		c.placeNot(n, s)
	case keyword == "uniqueItems" && n.Kind == List:
		cmp.Or(repeatedItem(n), n).fail(c.complaint(n, s, keyword))
	default:
		n.fail(c.complaint(n, s, keyword))
	}
}

func (n *Node) fail(message string) { n.Error = cmp.Or(n.Error, message) }

func hasFault(n *Node) bool {
	for below := range n.all() {
		if below.Error != "" {
			return true
		}
	}
	return false
}

// keywordOf splits an error's location into a schema and its keyword.
func (c *checker) keywordOf(e *jsonschema.ValidationError) (*schema, string) {
	known := c.form.graph.byLocation
	location := e.AbsoluteKeywordLocation
	if s := known[location]; s != nil && (s.never() || e.Message == "" || e.KeywordLocation == "") {
		return s, ""
	}
	for i := strings.LastIndexByte(location, '/'); i > 0; i = strings.LastIndexByte(location[:i], '/') {
		if s := known[location[:i]]; s != nil {
			keyword, _, _ := strings.Cut(location[i+1:], "/")
			return s, keyword
		}
	}
	return nil, ""
}

// nearest returns the node at a path to which s applies, or the closest one above it.
func (c *checker) nearest(path string, s *schema) (n *Node, exact bool) {
	for exact = true; len(c.byPath[path]) == 0; exact = false {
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
func (c *checker) placeUnion(n *Node, e *jsonschema.ValidationError, s *schema, keyword string) {
	u := s.unions[slices.IndexFunc(s.unions, func(u *union) bool { return u.keyword == keyword })]
	chosen := slices.IndexFunc(u.branches, func(b *schema) bool { return n.field.has[b] })
	open := slices.IndexFunc(n.Children, func(child *Node) bool {
		return child.role == helper && child.Reshapes && !slices.ContainsFunc(child.Options, func(o Option) bool { return o.Chosen })
	})
	switch {
	case len(e.Causes) == 0 && !hasFault(n) && n.Kind == Group: // more than one branch of a oneOf holds
		n.fail(cmp.Or(c.either(n, u, "error.onlyOne"), c.Locale.T("error.unclearChoice")))
	case chosen >= 0 && len(e.Causes) == len(u.branches):
		c.place(e.Causes[chosen])
	case open >= 0:
		n.Children[open].fail(c.Locale.T("error.choose"))
	case hasFault(n):
	case n.Kind == One || n.Kind == Many:
		n.fail(c.Locale.T("error.option"))
	case n.Kind == Input && n.field.syntax != jsonText:
		n.fail(c.Locale.T("error.value"))
	default:
		n.fail(cmp.Or(c.either(n, u, "error.atLeastOne"), c.Locale.T("error.combination")))
	}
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

// placeNot blames the last of the fields that "not" is about.
func (c *checker) placeNot(n *Node, s *schema) {
	for _, key := range slices.Backward(s.Not.Required) {
		if child := n.child(key); child != nil && len(s.Not.Properties) == 0 {
			child.fail(c.Locale.T("error.unwanted"))
			return
		} else if child != nil {
			child.fail(c.Locale.T("error.combination"))
			return
		}
	}
	n.fail(c.complaint(n, s, "not"))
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

func (c *checker) faults() []Fault {
	var faults []Fault
	for n := range c.root.all() {
		if n.Error != "" {
			faults = append(faults, Fault{Pointer: n.pointer, Message: n.Error, ID: n.ID, Label: n.Label})
		}
	}
	return append(faults, c.extra...)
}
