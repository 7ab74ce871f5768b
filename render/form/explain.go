package form

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/render/jsontree"
)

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

// fragment is the reverse of pointerOf.
func fragment(pointer string) string {
	tokens := strings.Split(pointer, "/")
	for i := range tokens {
		tokens[i] = url.PathEscape(tokens[i])
	}
	return "#" + strings.Join(tokens, "/")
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
