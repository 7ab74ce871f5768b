package schema

import (
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// The validator's compiler is quadratic in the number of subschemas.
const maxSubschemas = 12_000

// document is a normalised schema, laid out as the one JSON value that the validator compiles.
type document struct {
	*normaliser
	normal   *jsontree.Value
	pointers map[*jsontree.Value]string // of the subschemas, in normal
	refs     []*jsontree.Value
	count    int
}

func readDocument(source []byte, reading Reading) (*document, *Error) {
	root, err := jsontree.Parse(source)
	if err != nil {
		return nil, Refuse(err.Pointer, "%s", err.Detail)
	}
	if !root.Is(jsontree.Object) && !root.Is(jsontree.Bool) {
		return nil, Refuse("", `A schema is a JSON object such as {"type":"object","properties":{…}}, and this is %s.`, root.Kind)
	}
	declared, refusal := declaredDraft(root)
	if refusal != nil {
		return nil, refusal
	}
	d := &document{normaliser: newNormaliser(root, declared, reading), pointers: map[*jsontree.Value]string{}}
	d.normal = d.normalise()
	if d.budget.Doubtful() {
		return nil, d.budget.TooSlow()
	}
	if len(d.faults) > 0 && !reading.skipFaults {
		return nil, &Error{Issues: d.faults}
	}
	d.layOut()
	if d.count > maxSubschemas {
		return nil, Refuse("", "The schema has more than %d subschemas, which is the limit. Split it over several requests.", maxSubschemas)
	}
	return d, nil
}

// layOut gives every reference its text, and puts the targets that stand nowhere else under definitions.
func (d *document) layOut() {
	d.locate(d.normal, "")
	definitions := jsontree.NewObject()
	for i := 0; i < len(d.refs); i++ { // locating a target finds more
		target := d.targets[d.refs[i]]
		if _, located := d.pointers[target]; !located {
			name := strconv.Itoa(i)
			definitions.Set(name, target)
			d.locate(target, "/definitions/"+name)
		}
		d.refs[i].Text = fragment(d.pointers[target])
	}
	if len(definitions.Members()) > 0 {
		d.normal.Set("definitions", definitions)
	}
}

// locate records where a schema and those in it stand.
func (d *document) locate(s *jsontree.Value, pointer string) {
	d.count++
	if d.count > maxSubschemas {
		return
	}
	d.pointers[s] = pointer
	for _, m := range s.Members() {
		if m.Key == "$ref" {
			d.refs = append(d.refs, m.Value)
		}
		for below, sub := range keywords[m.Key].schemasIn(m.Value) {
			d.locate(sub, pointer+"/"+m.Key+below)
		}
	}
}

// writtenPointer returns where the author wrote the schema at a pointer into normal, or the nearest one around it.
func (d *document) writtenPointer(pointer string) string {
	for {
		if origin := d.origins[d.normal.Find(pointer)]; origin != nil {
			return d.pointerTo(origin)
		}
		pointer = pointer[:strings.LastIndexByte(pointer, '/')] // the root has an origin
	}
}
