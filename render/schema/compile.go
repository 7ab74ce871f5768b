// Package schema reads a JSON Schema in any dialect, compiles it, and validates
// values against it within a budget. It knows nothing of how a form is drawn.
//
// A normaliser (normalise.go) rewrites the schema into one draft, by the table in keywords.go.
// The validator compiles that document, and a Graph wraps the result in Schemas.
package schema

import (
	"bytes"
	"errors"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// MaxBytes is the size of the largest schema.
const MaxBytes = 256_000

// Compile reads a schema's JSON. Its error is an *Error.
func Compile(source []byte, reading Reading) (*Graph, error) {
	if len(source) > MaxBytes {
		refusal := Refuse("", "The schema has %d bytes, and the limit is 256 KB. Split it over several requests.", len(source))
		refusal.TooLarge = true
		return nil, refusal
	}
	doc, refusal := readDocument(source, reading)
	if refusal != nil {
		return nil, refusal
	}
	root, err := doc.compile()
	if err != nil {
		return nil, doc.explain(err)
	}
	g, refusal := newGraph(doc, root)
	if refusal != nil {
		return nil, refusal
	}
	return g, nil
}

func (d *document) compile() (*jsonschema.Schema, error) {
	switchOffMetaSchema()
	compiler := jsonschema.NewCompiler()
	compiler.Draft = jsonschema.Draft2019
	compiler.AssertFormat = true
	compiler.AssertContent = d.declared == draft7 // the one draft in which contentEncoding and contentMediaType are rules
	compiler.Formats = ownFormats
	if err := compiler.AddResource(documentURL, bytes.NewReader(d.normal.JSON())); err != nil {
		return nil, err
	}
	return compiler.Compile(documentURL)
}

// explain turns the compiler's error into a refusal. The normaliser has found every fault but a loop.
func (d *document) explain(err error) *Error {
	if loop, ok := errors.AsType[jsonschema.InfiniteLoopError](err); ok {
		first, _, _ := strings.Cut(string(loop), "/$ref")
		return Refuse(d.writtenPointer(pointerOf(first)), loopAdvice)
	}
	return Refuse("", "The schema does not compile: %v.", err)
}
