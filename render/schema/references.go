package schema

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// Under a mem:// base, not even a relative $ref names a file.
const documentURL = "mem://sayso/schema.json"

// index knows where each value of a schema was written, and what its references lead to.
type index struct {
	root           *jsontree.Value
	declared       draft
	places         map[*jsontree.Value]place
	named          map[string][]*jsontree.Value                   // by URL, with "#" and an anchor if they have one
	dynamicAnchors map[string]map[*jsontree.Value]*jsontree.Value // by name, then by the root of their scope
}

// place is where a value was written.
type place struct {
	parent *jsontree.Value
	token  string
	scope  *scope
}

// scope is a schema with an id, which the references in it are relative to.
type scope struct {
	url   *url.URL
	root  *jsontree.Value
	outer *scope
	// The declared draft takes this id for one. Other ids count only for a reference that would else lead nowhere.
	binding bool
}

func newIndex(root *jsontree.Value, declared draft) *index {
	x := &index{
		root: root, declared: declared, places: make(map[*jsontree.Value]place, countValues(root)),
		named: map[string][]*jsontree.Value{documentURL: {root}}, dynamicAnchors: map[string]map[*jsontree.Value]*jsontree.Value{},
	}
	base, _ := url.Parse(documentURL)
	x.add(root, place{scope: &scope{url: base, root: root, binding: true}}, true)
	return x
}

func countValues(v *jsontree.Value) int {
	count := 1
	for _, item := range v.List() {
		count += countValues(item)
	}
	for _, m := range v.Members() {
		count += countValues(m.Value)
	}
	return count
}

// add takes the values of unknown keywords for schemas too, since a $ref can point there.
func (x *index) add(v *jsontree.Value, at place, maybeSchema bool) {
	if maybeSchema && v.Is(jsontree.Object) {
		at.scope = x.noteNames(v, at.scope)
	}
	x.places[v] = at
	for i, item := range v.List() {
		x.add(item, place{v, strconv.Itoa(i), at.scope}, maybeSchema)
	}
	for _, m := range v.Members() {
		below := place{v, m.Key, at.scope}
		switch m.Key {
		case "const", "enum", "default", "examples", "example", "x-sayso", "x-runitby":
			x.add(m.Value, below, false)
		case "properties", "patternProperties", "$defs", "definitions", "dependencies", "dependentSchemas":
			x.addNamed(m.Value, below, maybeSchema)
		default:
			x.add(m.Value, below, maybeSchema)
		}
	}
}

// addNamed is add for an object whose keys are names rather than keywords.
func (x *index) addNamed(v *jsontree.Value, at place, maybeSchemas bool) {
	if !v.Is(jsontree.Object) {
		x.add(v, at, maybeSchemas)
		return
	}
	x.places[v] = at
	for _, m := range v.Members() {
		x.add(m.Value, place{v, m.Key, at.scope}, maybeSchemas)
	}
}

// noteNames records a schema's id and anchors, and returns the scope within it.
func (x *index) noteNames(v *jsontree.Value, within *scope) *scope {
	own, other := v.Get("$id").Str(), v.Get("id").Str()
	if x.declared == draft4 {
		own, other = other, own
	}
	address, idAnchor, _ := strings.Cut(cmp.Or(own, other), "#")
	id := parseID(address)
	if id != nil {
		binding := own != "" && (x.declared >= draft2019 || v.Get("$ref") == nil)
		base := within
		if binding {
			base = within.innermostBinding()
		}
		within = &scope{url: base.url.ResolveReference(id), root: v, outer: within, binding: binding}
		x.name(within.url.String(), v)
	}
	dynamic := v.Get("$dynamicAnchor").Str()
	if dynamic != "" {
		x.noteDynamicAnchor(dynamic, v, within)
	}
	if v.Get(recursiveAnchor).True() && within.root == v {
		x.noteDynamicAnchor(recursiveAnchor, v, within)
	}
	for _, anchor := range []string{idAnchor, v.Get("$anchor").Str(), dynamic} {
		if anchor != "" {
			x.name(within.url.String()+"#"+anchor, v)
			x.name(within.innermostBinding().url.String()+"#"+anchor, v)
		}
	}
	return within
}

// parseID returns nil for an address that is empty or no URL.
func parseID(address string) *url.URL {
	if address == "" {
		return nil
	}
	id, _ := url.Parse(address)
	return id
}

func (x *index) noteDynamicAnchor(name string, v *jsontree.Value, within *scope) {
	if x.dynamicAnchors[name] == nil {
		x.dynamicAnchors[name] = map[*jsontree.Value]*jsontree.Value{}
	}
	x.dynamicAnchors[name][within.innermostBinding().root] = v
}

func (x *index) name(address string, v *jsontree.Value) {
	known := x.named[address]
	if len(known) == 0 || known[len(known)-1] != v {
		x.named[address] = append(known, v)
	}
}

func (s *scope) innermostBinding() *scope {
	for !s.binding {
		s = s.outer
	}
	return s
}

// pointerTo returns the JSON Pointer of a value as it was written.
func (x *index) pointerTo(v *jsontree.Value) string {
	at := x.places[v]
	if at.parent == nil {
		return ""
	}
	return jsontree.Pointer(x.pointerTo(at.parent), at.token)
}

// resolve returns what a reference leads to, or else advice.
func (x *index) resolve(ref *jsontree.Value) (target *jsontree.Value, advice string) {
	within := x.places[ref].scope
	found := x.lookUp(ref.Text, within.innermostBinding())
	for s := within; s != nil && found == nil; s = s.outer {
		found = x.lookUp(ref.Text, s)
	}
	switch {
	case len(found) == 1:
		return found[0], ""
	case len(found) > 1:
		return nil, "Several schemas have the id or anchor that this refers to. Refer to one by its pointer, such as #/$defs/Name."
	case strings.HasPrefix(ref.Text, "#"):
		return nil, "Nothing in the schema is at " + ref.Text + ". Correct the reference, or add what it refers to."
	}
	return nil, "Sayso fetches no schemas. Copy the one that this refers to into $defs, and refer to it as #/$defs/Name."
}

// lookUp returns all that a reference may mean in one scope.
func (x *index) lookUp(ref string, within *scope) []*jsontree.Value {
	address, _, _ := strings.Cut(ref, "#")
	base, roots := within.url, []*jsontree.Value{within.root}
	if address != "" {
		relative, err := url.Parse(address)
		if err != nil {
			return nil
		}
		base = base.ResolveReference(relative)
		roots = x.named[base.String()]
	}
	pointer := pointerOf(ref)
	switch {
	case pointer == "" || pointer == "/" || len(roots) != 1:
		return roots
	case pointer[0] != '/':
		return x.named[base.String()+"#"+pointer]
	}
	if target := roots[0].Find(pointer); target != nil {
		return []*jsontree.Value{target}
	}
	return nil
}

// pointerOf returns the JSON Pointer in a URL's fragment.
func pointerOf(location string) string {
	_, fragment, _ := strings.Cut(location, "#")
	if pointer, err := url.PathUnescape(fragment); err == nil {
		return pointer
	}
	return fragment
}
