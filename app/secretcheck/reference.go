package secretcheck

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// place is a schema and where it is in the document.
type place struct {
	*jsontree.Value
	pointer string
}

func (p place) child(key string) place {
	if v := p.Get(key); v != nil {
		return place{v, jsontree.Pointer(p.pointer, key)}
	}
	return place{}
}

func (p place) item(i int) place { return place{p.At(i), p.pointer + "/" + strconv.Itoa(i)} }

// schemas returns the schema or the list of schemas under each keyword.
func (p place) schemas(keywords ...string) []place {
	var places []place
	for _, keyword := range keywords {
		under := p.child(keyword)
		if under.Is(jsontree.Object) {
			places = append(places, under)
		}
		for i := range under.List() {
			places = append(places, under.item(i))
		}
	}
	return places
}

// references resolves the references within one document.
type references struct {
	root  place
	named map[string]place             // by $id, and by $id#anchor
	bases map[*jsontree.Value]*url.URL // of each schema that has a reference
}

func referenceOf(v *jsontree.Value) string {
	return cmp.Or(v.Get("$ref").Str(), v.Get("$dynamicRef").Str(), v.Get("$recursiveRef").Str())
}

// target returns the schema that v refers to, if any.
func (r *references) target(v *jsontree.Value) (place, bool) {
	ref := referenceOf(v)
	if ref == "" {
		return place{}, false
	}
	if r.named == nil {
		base := &url.URL{Scheme: "mem", Host: "sayso", Path: "/schema.json"}
		r.named, r.bases = map[string]place{base.String(): r.root}, map[*jsontree.Value]*url.URL{}
		r.index(r.root, base)
	}
	address, err := r.bases[v].Parse(ref)
	if err != nil {
		return place{}, false
	}
	fragment, resource := address.Fragment, withoutFragment(address)
	if fragment != "" && !strings.HasPrefix(fragment, "/") {
		found, ok := r.named[resource+"#"+fragment]
		return found, ok
	}
	from := r.named[resource]
	found := place{from.Find(fragment), from.pointer + fragment}
	return found, found.Value != nil
}

// index visits every object, since a reference can point at any.
func (r *references) index(p place, base *url.URL) {
	if id := cmp.Or(p.Get("$id").Str(), p.Get("id").Str()); id != "" {
		if address, err := base.Parse(id); err == nil {
			base = address
			r.named[strings.TrimSuffix(withoutFragment(base)+"#"+base.Fragment, "#")] = p
		}
	}
	for _, keyword := range []string{"$anchor", "$dynamicAnchor"} {
		if anchor := p.Get(keyword).Str(); anchor != "" {
			r.named[withoutFragment(base)+"#"+anchor] = p
		}
	}
	if referenceOf(p.Value) != "" {
		r.bases[p.Value] = base
	}
	for i, item := range p.List() {
		if item.Kind >= jsontree.Array {
			r.index(p.item(i), base)
		}
	}
	for _, m := range p.Members() {
		if m.Value.Kind >= jsontree.Array {
			r.index(p.child(m.Key), base)
		}
	}
}

func withoutFragment(address *url.URL) string {
	resource, _, _ := strings.Cut(address.String(), "#")
	return resource
}
