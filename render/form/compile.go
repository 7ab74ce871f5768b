package form

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"sayso/render/jsontree"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// Under a mem:// base, not even a relative $ref names a file.
const documentURL = "mem://sayso/schema.json"

var draftURL = regexp.MustCompile(`^https?://json-schema\.org/(draft-0[467]/|draft/2019-09/|draft/2020-12/|)schema#?/?$`)

// compile hands the document to the validator under the draft that it names,
// or else the newest that accepts it.
func (d *document) compile() (*graph, *SchemaError) {
	drafts, refusal := d.drafts()
	if refusal != nil {
		return nil, refusal
	}
	source := d.root.JSON()
	for _, draft := range drafts {
		compiler := jsonschema.NewCompiler()
		compiler.Draft = draft
		compiler.AssertFormat = true
		compiler.Formats = formats()
		compiler.LoadURL = func(address string) (io.ReadCloser, error) { return nil, remoteError(address) }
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

func (d *document) drafts() ([]*jsonschema.Draft, *SchemaError) {
	// Without its own keywords 2020-12 means the same as 2019-09, which compiles far faster.
	newest := jsonschema.Draft2019
	if d.needs2020 {
		newest = jsonschema.Draft2020
	}
	drafts := []*jsonschema.Draft{newest, jsonschema.Draft7, jsonschema.Draft4}
	if declared := d.root.Delete("$schema"); declared != nil {
		name := draftURL.FindStringSubmatch(declared.Str())
		if name == nil {
			return nil, refuse("/$schema", "Name a draft from 04 to 2020-12, such as https://json-schema.org/draft/2020-12/schema, or leave $schema out.")
		}
		drafts = []*jsonschema.Draft{map[string]*jsonschema.Draft{
			"draft-04/": jsonschema.Draft4, "draft-06/": jsonschema.Draft6, "draft-07/": jsonschema.Draft7,
			"draft/2019-09/": jsonschema.Draft2019, "draft/2020-12/": newest, "": newest,
		}[name[1]]}
	}
	if drafts[0] == jsonschema.Draft2020 && d.subschemas > maxSubschemas2020 {
		return nil, refuse("", "The schema has %d subschemas, and with tuples or dynamic references the limit is %d. Split it over several requests.", d.subschemas, maxSubschemas2020)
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

const (
	remoteAdvice = "Sayso fetches no schemas. Copy the one that this refers to into $defs, and refer to it as #/$defs/Name."
	slowAdvice   = "The schema takes too long to check. Flatten nested anyOf and oneOf, shorten long enums and simplify patterns."
	loopAdvice   = "These references form an endless loop. Let the recursion go through a property or an array's items."
)

// explain turns the compiler's error into pointers and advice.
func (d *document) explain(err error) *SchemaError {
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return &SchemaError{Issues: d.metaIssues(invalid)}
	}
	if remote, ok := errors.AsType[remoteError](err); ok {
		return refuse(findRef(d.root, "", func(ref string) bool {
			file, _, _ := strings.Cut(ref, "#")
			return file != "" && strings.HasSuffix(string(remote), strings.TrimLeft(file, "./"))
		}), remoteAdvice)
	}
	if loop, ok := errors.AsType[jsonschema.InfiniteLoopError](err); ok {
		first, _, _ := strings.Cut(string(loop), "/$ref")
		return refuse(pointerOf(first), loopAdvice)
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	reason := strings.NewReplacer("jsonschema: ", "", documentURL, "").Replace(err.Error())
	if target, ok := strings.CutSuffix(reason, " not found"); ok {
		at := findRef(d.root, "", func(ref string) bool { return pointerOf(ref) == pointerOf(target) })
		return refuse(at, "Nothing in the schema is at %s. Correct the reference, or add what it refers to.", target)
	}
	return refuse("", "The schema does not compile: %s.", reason)
}

// metaIssues keeps one complaint for each of the deepest places that the meta-schema faults.
func (d *document) metaIssues(root *jsonschema.ValidationError) []Issue {
	const most = 20
	var issues []Issue
	var collect func(*jsonschema.ValidationError)
	collect = func(e *jsonschema.ValidationError) {
		for _, cause := range e.Causes {
			collect(cause)
		}
		pointer := pointerOf("#" + e.InstanceLocation)
		if len(e.Causes) > 0 || len(issues) == most || slices.ContainsFunc(issues, func(i Issue) bool { return within(i.Pointer, pointer) }) {
			return
		}
		issues = slices.DeleteFunc(issues, func(i Issue) bool { return within(pointer, i.Pointer) })
		issues = append(issues, Issue{pointer, metaAdvice(pointer, d.root.Find(pointer), e.Message)})
	}
	collect(root)
	slices.SortFunc(issues, func(a, b Issue) int { return strings.Compare(a.Pointer, b.Pointer) })
	return issues
}

func metaAdvice(pointer string, value *jsontree.Value, complaint string) string {
	switch {
	case strings.HasSuffix(pointer, "/required") && value.Is(jsontree.Bool):
		return `Remove this, and list the field's name in its parent: "required": ["name"].`
	case strings.HasSuffix(pointer, "/type") && value.Is(jsontree.String) && !strings.HasSuffix(pointer, "/properties/type"):
		return fmt.Sprintf("%q is no JSON type. Use string, number, integer, boolean, object, array or null; a date or an email is a string with a format.", value.Text)
	}
	return fmt.Sprintf("This is not valid JSON Schema: %s. Correct the value, or remove it.", complaint)
}

// within reports whether pointer is outer, or below it.
func within(pointer, outer string) bool {
	return pointer == outer || strings.HasPrefix(pointer, outer+"/")
}

// pointerOf returns the JSON Pointer in a URL's fragment.
func pointerOf(location string) string {
	_, fragment, _ := strings.Cut(location, "#")
	if pointer, err := url.PathUnescape(fragment); err == nil {
		return pointer
	}
	return fragment
}

// findRef returns the pointer of the first reference that matches, or "".
func findRef(v *jsontree.Value, pointer string, matches func(string) bool) string {
	for i, item := range v.List() {
		if found := findRef(item, fmt.Sprintf("%s/%d", pointer, i), matches); found != "" {
			return found
		}
	}
	for _, m := range v.Members() {
		at := jsontree.Pointer(pointer, m.Key)
		if (m.Key == "$ref" || m.Key == "$dynamicRef") && m.Value.Is(jsontree.String) && matches(m.Value.Text) {
			return at
		}
		if found := findRef(m.Value, at, matches); found != "" {
			return found
		}
	}
	return ""
}
