package schema

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/render/jsontree"
)

// Issue is something that the author of a schema or a prefill should know.
type Issue struct {
	Pointer string
	Detail  string
}

// Error lists why a schema cannot become a form.
type Error struct {
	Issues   []Issue
	TooLarge bool // it is past a size limit, rather than wrong
}

func (e *Error) Error() string {
	return fmt.Sprintf("schema at %q: %s", e.Issues[0].Pointer, e.Issues[0].Detail)
}

// Refuse returns an Error with one issue.
func Refuse(pointer, format string, args ...any) *Error {
	return &Error{Issues: []Issue{{pointer, fmt.Sprintf(format, args...)}}}
}

// TooSlow returns the refusal of a schema that spends a whole Budget with no answer to check.
func TooSlow() *Error {
	return Refuse("", "The schema takes too long to check. Flatten nested anyOf and oneOf, shorten long enums and simplify patterns.")
}

const (
	remoteAdvice = "Sayso fetches no schemas. Copy the one that this refers to into $defs, and refer to it as #/$defs/Name."
	loopAdvice   = "These references form an endless loop. Let the recursion go through a property or an array's items."
)

// explain turns the compiler's error into pointers and advice.
func (d *document) explain(err error) *Error {
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return &Error{Issues: d.metaIssues(invalid)}
	}
	if remote, ok := errors.AsType[remoteError](err); ok {
		return Refuse(findRef(d.root, "", func(ref string) bool {
			file, _, _ := strings.Cut(ref, "#")
			return file != "" && strings.HasSuffix(string(remote), strings.TrimLeft(file, "./"))
		}), remoteAdvice)
	}
	if loop, ok := errors.AsType[jsonschema.InfiniteLoopError](err); ok {
		first, _, _ := strings.Cut(string(loop), "/$ref")
		return Refuse(pointerOf(first), loopAdvice)
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	reason := strings.NewReplacer("jsonschema: ", "", documentURL, "").Replace(err.Error())
	if target, ok := strings.CutSuffix(reason, " not found"); ok {
		at := findRef(d.root, "", func(ref string) bool { return pointerOf(ref) == pointerOf(target) })
		return Refuse(at, "Nothing in the schema is at %s. Correct the reference, or add what it refers to.", target)
	}
	return Refuse("", "The schema does not compile: %s.", reason)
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
		if len(e.Causes) > 0 || len(issues) == most || slices.ContainsFunc(issues, func(i Issue) bool { return jsontree.Within(i.Pointer, pointer) }) {
			return
		}
		issues = slices.DeleteFunc(issues, func(i Issue) bool { return jsontree.Within(pointer, i.Pointer) })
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
