package schema

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/render/jsontree"
)

// Failure is one keyword that a value does not meet.
type Failure struct {
	Pointer string // of the value, but with empty keys left out
	Schema  *Schema
	Keyword string     // "" where the schema is false, or the failure only groups its causes
	Causes  []*Failure // of a union: one for each branch, or none if several branches of a oneOf hold
}

func (f *Failure) Error() string {
	return fmt.Sprintf("the value at %q fails %q", f.Pointer, f.Keyword)
}

// OnlyWraps is true of a failure such as that of $ref or allOf, whose causes say it all.
func (f *Failure) OnlyWraps() bool {
	speaksForItself := f.Keyword == "anyOf" || f.Keyword == "oneOf" || f.Keyword == "minContains"
	return len(f.Causes) > 0 && !speaksForItself
}

// Validate checks a value against the root. Its error is a *Failure, unless the budget ran out.
func (g *Graph) Validate(value *jsontree.Value) error {
	err := validate(g.Root.compiled, value.Any())
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return g.failureOf(invalid)
	}
	return err
}

func (g *Graph) failureOf(e *jsonschema.ValidationError) *Failure {
	f := &Failure{}
	f.Pointer, _ = url.PathUnescape(e.InstanceLocation)
	f.Schema, f.Keyword = g.keywordOf(e)
	for _, cause := range e.Causes {
		f.Causes = append(f.Causes, g.failureOf(cause))
	}
	return f
}

// keywordOf splits an error's location, such as "#3/anyOf/0", into the schema with that index and its keyword.
func (g *Graph) keywordOf(e *jsonschema.ValidationError) (*Schema, string) {
	location, path, _ := strings.Cut(e.AbsoluteKeywordLocation, "/")
	index, _ := strconv.Atoi(strings.TrimPrefix(location, "#")) // only the document's schemas are validated against
	keyword, _, _ := strings.Cut(path, "/")
	return g.schemas[index], keyword
}
