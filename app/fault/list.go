package fault

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const mostFields = 100

// List gathers the faults of one input, so that one retry can mend them all.
type List struct {
	code   Code
	fields []Field
}

// Add notes an invalid field. A place keeps only its first fault.
func (l *List) Add(pointer, format string, args ...any) {
	l.AddAs(InvalidRequest, pointer, format, args...)
}

// AddAs is Add with a more telling code. The first such code becomes the error's.
func (l *List) AddAs(code Code, pointer, format string, args ...any) {
	if len(l.fields) == mostFields || slices.ContainsFunc(l.fields, func(f Field) bool { return f.Pointer == pointer }) {
		return
	}
	if l.code == "" || l.code == InvalidRequest {
		l.code = code
	}
	l.fields = append(slices.Clip(l.fields), Field{pointer, fmt.Sprintf(format, args...)})
}

// AddUnknown notes a field that does not exist, with the nearest one that does.
func (l *List) AddUnknown(pointer, name string, known []string) {
	const mostListed = 25
	switch nearest, edits := Nearest(name, known); {
	case nearest == "":
		l.AddAs(UnknownField, pointer, "The field %q is unknown. Leave it out.", name)
	case edits > len(name)/2 && len(known) > 1 && len(known) <= mostListed: // too far off to be a slip
		l.AddAs(UnknownField, pointer, "The field %q is unknown. The nearest known one is %q, and all are: %s.", name, nearest, strings.Join(known, ", "))
	default:
		l.AddAs(UnknownField, pointer, "The field %q is unknown. The nearest known one is %q.", name, nearest)
	}
}

// AddMisplaced notes a field that belongs at another depth, which path gives from here.
func (l *List) AddMisplaced(pointer, name, path string) {
	l.AddAs(UnknownField, pointer, "The field %q is unknown here. The nearest known one is %q.", name, path)
}

// Err returns an Error with all the faults, or nil if there are none.
func (l *List) Err() error {
	if len(l.fields) == 0 {
		return nil
	}
	detail := l.fields[0].Detail
	if l.fields[0].Pointer != "" {
		detail = l.fields[0].Pointer + ": " + detail
	}
	if more := len(l.fields) - 1; more > 0 {
		detail += fmt.Sprintf(" (And %d more: see errors.)", more)
	}
	return &Error{Code: l.code, Detail: detail, Fields: l.fields}
}

// At returns the Error of a List with one fault.
func At(code Code, pointer, format string, args ...any) error {
	var l List
	l.AddAs(code, pointer, format, args...)
	return l.Err()
}

// Nearest returns the known name most like name, and how many edits lie
// between them. Case and separators do not count.
func Nearest(name string, known []string) (nearest string, edits int) {
	const longest = 64
	bare := func(s string) string {
		s = strings.ToLower(strings.NewReplacer("_", "", "-", "", ".", "").Replace(s))
		return s[:min(len(s), longest)]
	}
	name = bare(name)
	best := -1
	for _, candidate := range known {
		plain := bare(candidate)
		distance := levenshtein.ComputeDistance(name, plain)
		score := distance
		if min(len(name), len(plain)) > 3 && (strings.Contains(plain, name) || strings.Contains(name, plain)) || name == "id" && strings.HasSuffix(plain, name) {
			score = min(distance, 2) // "expires" is nearer to "expiresIn" than to any word of its length
		}
		if best < 0 || score < best {
			nearest, edits, best = candidate, distance, score
		}
	}
	return nearest, edits
}

// Remark adds a sentence to the faults at and below some pointers.
func (l *List) Remark(pointers []string, sentence string) {
	for i, f := range l.fields {
		if slices.ContainsFunc(pointers, func(outer string) bool { return strings.HasPrefix(f.Pointer+"/", outer+"/") }) {
			l.fields[i].Detail += " " + sentence
		}
	}
}
