// Package form turns a JSON Schema into a form, and what a person typed into a
// valid answer.
//
// A schema compiles into a graph (schema.go). All the schemas that apply at
// one place merge into a field (field.go), which knows its control. Where the
// shape depends on the answer, the field has forks (fork.go). Binding fields
// to values gives a tree of Nodes (bind.go), and that one tree is what the
// page draws, what the answer is read from, and where faults are placed.
package form

import (
	"fmt"
	"maps"
	"slices"
	"sync"
)

// The limits on a form.
const (
	maxSchemaBytes = 256_000
	MaxAnswerBytes = 1_000_000
	maxFields      = 2000       // in the first drawing
	maxRows        = 200        // in one list
	maxNodes       = 20_000     // on a page, once rows have been added
	maxPage        = 16_000_000 // bytes; a long enum or description may be used by every field
	maxWeight      = 30_000     // of the fields that a form keeps
)

// Form is a compiled schema. It is safe for concurrent use.
type Form struct {
	graph    *graph
	warnings []Issue
	keys     map[string]bool // of the top-level fields, in any branch

	// The validator's step counter lives in the compiled schema, and fields
	// are built as they are reached, so one caller works at a time.
	mu     sync.Mutex
	fields map[string]*field
	weight int // of the fields, in members
}

// Issue is something that the author of a schema or a prefill should know.
type Issue struct {
	Pointer string
	Detail  string
}

// SchemaError lists why a schema cannot become a form.
type SchemaError struct {
	Issues   []Issue
	TooLarge bool // it is past a size limit, rather than wrong
}

func (e *SchemaError) Error() string {
	return fmt.Sprintf("schema at %q: %s", e.Issues[0].Pointer, e.Issues[0].Detail)
}

func refuse(pointer, format string, args ...any) *SchemaError {
	return &SchemaError{Issues: []Issue{{pointer, fmt.Sprintf(format, args...)}}}
}

// Compile builds the form for a schema. Its error is a *SchemaError.
func Compile(source []byte) (*Form, error) {
	if len(source) > maxSchemaBytes {
		err := refuse("", "The schema has %d bytes, and the limit is 256 KB. Split it over several requests.", len(source))
		err.TooLarge = true
		return nil, err
	}
	doc, err := readDocument(source)
	if err != nil {
		return nil, err
	}
	g, err := doc.compile()
	if err != nil {
		return nil, err
	}
	f := &Form{graph: g, fields: map[string]*field{}}
	if err := f.survey(); err != nil {
		return nil, err
	}
	return f, nil
}

// Warnings lists the parts of the schema that are drawn less well than its author may expect.
func (f *Form) Warnings() []Issue { return f.warnings }

// HasField reports whether the answer can have a top-level field with this key.
func (f *Form) HasField(key string) bool { return f.keys[key] }

// Fields returns the keys for which HasField is true.
func (f *Form) Fields() []string { return slices.Sorted(maps.Keys(f.keys)) }

// exclusive runs work with the form to itself and a fresh budget.
func (f *Form) exclusive(work func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.graph.budget.reset()
	work()
	// Forks multiply, so the fields that were built are bounded. One built
	// after the budget ran out may be wrong.
	if f.weight > maxWeight || f.graph.budget.doubtful() {
		clear(f.fields)
		f.weight = 0
	}
}
