// Package form turns a JSON Schema into a form, and what a person typed into a
// valid answer.
//
// Package schema compiles the schema. All the schemas that apply at
// one place merge into a field (field.go), which knows its control. Where the
// shape depends on the answer, the field has forks (forks.go). Binding fields
// to values gives a tree of Nodes (binder.go), and that one tree is what the
// page draws, what the answer is read from, and where faults are placed.
package form

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// The limits on a form.
const (
	MaxAnswerBytes  = 1_000_000
	maxFields       = 2000       // in the first drawing
	maxRows         = 200        // in one list
	maxNodes        = 20_000     // on a page, once rows have been added
	maxPage         = 16_000_000 // bytes; a long enum or description may be used by every field
	maxPointerBytes = 32_000_000 // of all its nodes; a long key may stand above thousands
	maxWeight       = 30_000     // of the fields that a form keeps
)

// Form is a compiled schema. It is safe for concurrent use.
type Form struct {
	graph    *schema.Graph
	root     set
	warnings []Issue
	keys     map[string]bool // of the top-level fields, in any branch

	// The validator's step counter lives in the compiled schema, and fields
	// are built as they are reached, so one caller works at a time.
	mu     sync.Mutex
	fields map[string]*field
	weight int // of the fields, in members

	conditionForks map[*schema.Condition]*fork
}

// Issue is something that the author of a schema or a prefill should know.
type Issue = schema.Issue

// SchemaError lists why a schema cannot become a form.
type SchemaError = schema.Error

// Compile builds the form for a schema. Its error is a *SchemaError.
func Compile(source []byte) (*Form, error) {
	return compileAs(source, schema.Reading{})
}

// compileRefused builds the form for a stored schema that Compile refuses, with as many of its rules as can hold.
func compileRefused(source []byte) (f *Form, err error) {
	for _, reading := range schema.StoredReadings() {
		f, err = compileAs(source, reading)
		if !isLastingRefusal(err) {
			break
		}
	}
	return f, err
}

// isLastingRefusal is false where a busy machine may be the cause, which must never cost a schema its rules.
func isLastingRefusal(err error) bool {
	refusal, ok := errors.AsType[*SchemaError](err)
	return ok && !refusal.TimedOut
}

func compileAs(source []byte, reading schema.Reading) (*Form, error) {
	g, err := schema.Compile(source, reading)
	if err != nil {
		return nil, err
	}
	f := &Form{graph: g, root: setOf(g.Root), warnings: g.Warnings, fields: map[string]*field{}, conditionForks: map[*schema.Condition]*fork{}}
	if err := f.inspect(); err != nil {
		return nil, err
	}
	return f, nil
}

// Warnings lists the parts of the schema that do less, or are drawn less well, than its author may expect.
func (f *Form) Warnings() []Issue { return f.warnings }

// Written returns its schema as the author wrote it. That must not be changed.
func (f *Form) Written() *jsontree.Value { return f.graph.Written }

// HasField reports whether the answer can have a top-level field with this key.
func (f *Form) HasField(key string) bool { return f.keys[key] }

// Fields returns the keys for which HasField is true.
func (f *Form) Fields() []string { return slices.Sorted(maps.Keys(f.keys)) }

// exclusive runs work with the form to itself and a fresh budget.
func (f *Form) exclusive(work func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.graph.Budget.Reset()
	work()
	// Forks multiply, so the fields that were built are bounded. One built
	// after the budget ran out may be wrong.
	if f.weight > maxWeight || f.graph.Budget.Doubtful() {
		clear(f.fields)
		f.weight = 0
	}
}
