// Package schema reads a JSON Schema in any dialect, compiles it, and validates
// values against it within a budget. It knows nothing of how a form is drawn.
//
// A normaliser (normalise.go) rewrites the schema into one draft, by the table in keywords.go.
// A Graph has a Schema for each of its subschemas, and each Schema one for the validator.
package schema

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
	g, refusal := newGraph(doc)
	if refusal != nil {
		return nil, refusal
	}
	return g, nil
}
