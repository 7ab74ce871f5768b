package schema

import "sayso/render/jsontree"

// document is a normalised schema, with all that the normaliser has noted about its parts.
type document struct {
	*normaliser
	normal *jsontree.Value
}

func readDocument(source []byte, reading Reading) (*document, *Error) {
	root, err := jsontree.Parse(source)
	if err != nil && reading.skipFaults { // an earlier release had fewer limits
		root = jsontree.Stored(string(source))
	}
	if root == nil {
		return nil, Refuse(err.Pointer, "%s", err.Detail)
	}
	if !root.Is(jsontree.Object) && !root.Is(jsontree.Bool) {
		return nil, Refuse("", `A schema is a JSON object such as {"type":"object","properties":{…}}, and this is %s.`, root.Kind)
	}
	declared, refusal := declaredDraft(root)
	if refusal != nil {
		return nil, refusal
	}
	d := &document{normaliser: newNormaliser(root, declared, reading)}
	d.normal = d.normalise()
	if d.budget.Doubtful() {
		return nil, d.budget.TooSlow()
	}
	if len(d.faults) > 0 && !reading.skipFaults {
		return nil, &Error{Issues: d.faults}
	}
	return d, nil
}
