package schema

import "fmt"

// Issue is something that the author of a schema or a prefill should know.
type Issue struct {
	Pointer string
	Detail  string
}

// Error lists why a schema cannot become a form.
type Error struct {
	Issues   []Issue
	TooLarge bool // it is past a size limit, rather than wrong
	TimedOut bool // it ran out of time, so another try may succeed
}

func (e *Error) Error() string {
	return fmt.Sprintf("schema at %q: %s", e.Issues[0].Pointer, e.Issues[0].Detail)
}

// Refuse returns an Error with one issue.
func Refuse(pointer, format string, args ...any) *Error {
	return &Error{Issues: []Issue{{pointer, fmt.Sprintf(format, args...)}}}
}

// TooSlow returns the refusal of a schema that spends the whole budget with no answer to check.
func (b *Budget) TooSlow() *Error {
	refusal := Refuse("", "The schema takes too long to check. Flatten nested anyOf and oneOf, shorten long enums and simplify patterns.")
	refusal.TimedOut = b.TimedOut()
	return refusal
}
