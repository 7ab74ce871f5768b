// Package schema reads a JSON Schema in any dialect, compiles it, and validates
// values against it within a budget. It knows nothing of how a form is drawn.
package schema

import (
	"bytes"
	"errors"
	"io"
	"regexp"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// MaxBytes is the size of the largest schema.
const MaxBytes = 256_000

// Compile reads a schema's JSON. Its error is an *Error.
func Compile(source []byte) (*Graph, error) {
	if len(source) > MaxBytes {
		refusal := Refuse("", "The schema has %d bytes, and the limit is 256 KB. Split it over several requests.", len(source))
		refusal.TooLarge = true
		return nil, refusal
	}
	doc, refusal := readDocument(source)
	if refusal != nil {
		return nil, refusal
	}
	g, refusal := doc.compile()
	if refusal != nil {
		return nil, refusal
	}
	return g, nil
}

// Under a mem:// base, not even a relative $ref names a file.
const documentURL = "mem://sayso/schema.json"

var draftURL = regexp.MustCompile(`^https?://json-schema\.org/(draft-0[467]/|draft/2019-09/|draft/2020-12/|)schema#?/?$`)

// compile hands the document to the validator under the draft that it names,
// or else the newest that accepts it.
func (d *document) compile() (*Graph, *Error) {
	drafts, refusal := d.drafts()
	if refusal != nil {
		return nil, refusal
	}
	source := d.root.JSON()
	// Most forms mean the same in draft-07, whose meta-schema takes a fraction of the time. A refusal is left to their own.
	if drafts[0] == jsonschema.Draft2019 && !d.needs2019 && !d.needs2020 {
		compiler := newCompiler(jsonschema.Draft7)
		if root, err := compileSafely(compiler, source); err == nil {
			return newGraph(d, compiler, root)
		}
	}
	for _, draft := range drafts {
		compiler := newCompiler(draft)
		root, err := compileSafely(compiler, source)
		if err == nil {
			return newGraph(d, compiler, root)
		}
		if refusal == nil {
			refusal = d.explain(err)
		}
	}
	return nil, refusal
}

func newCompiler(draft *jsonschema.Draft) *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.Draft = draft
	compiler.AssertFormat = true
	compiler.Formats = formats()
	compiler.LoadURL = func(address string) (io.ReadCloser, error) { return nil, remoteError(address) }
	return compiler
}

func (d *document) drafts() ([]*jsonschema.Draft, *Error) {
	// Without its own keywords 2020-12 means the same as 2019-09, which compiles far faster.
	newest := jsonschema.Draft2019
	if d.needs2020 {
		newest = jsonschema.Draft2020
	}
	drafts := []*jsonschema.Draft{newest, jsonschema.Draft7, jsonschema.Draft4}
	if declared := d.root.Delete("$schema"); declared != nil {
		name := draftURL.FindStringSubmatch(declared.Str())
		if name == nil {
			return nil, Refuse("/$schema", "Name a draft from 04 to 2020-12, such as https://json-schema.org/draft/2020-12/schema, or leave $schema out.")
		}
		drafts = []*jsonschema.Draft{map[string]*jsonschema.Draft{
			"draft-04/": jsonschema.Draft4, "draft-06/": jsonschema.Draft6, "draft-07/": jsonschema.Draft7,
			"draft/2019-09/": jsonschema.Draft2019, "draft/2020-12/": newest, "": newest,
		}[name[1]]}
	}
	if drafts[0] == jsonschema.Draft2020 && d.subschemas > maxSubschemas2020 {
		return nil, Refuse("", "The schema has %d subschemas, and with tuples or dynamic references the limit is %d. Split it over several requests.", d.subschemas, maxSubschemas2020)
	}
	return drafts, nil
}

// compileSafely recovers because the compiler asserts the types of keywords
// that its meta-schemas do not check.
func compileSafely(compiler *jsonschema.Compiler, source []byte) (root *jsonschema.Schema, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("a keyword has a value of the wrong type")
		}
	}()
	if err := compiler.AddResource(documentURL, bytes.NewReader(source)); err != nil {
		return nil, err
	}
	return compiler.Compile(documentURL)
}

type remoteError string

func (e remoteError) Error() string { return string(e) }
