package condition

import "fmt"

// kind is a type of JSON, as a message names it.
type kind string

const (
	unknown kind = ""
	null    kind = "null"
	boolean kind = "a boolean"
	number  kind = "a number"
	text    kind = "a string"
	array   kind = "an array"
	object  kind = "an object"
)

func kindOf(operand any) kind {
	switch operand.(type) {
	case nil:
		return null
	case bool:
		return boolean
	case int, float64, inexact:
		return number
	case string:
		return text
	case map[string]any:
		return object
	}
	return array
}

func (k kind) mayBe(other kind) bool { return k == other || k == unknown || other == unknown }

func (k kind) isCollection() bool { return k == array || k == object }

// or returns the kind of what is either of two values.
func (k kind) or(other kind) kind {
	if k != other {
		return unknown
	}
	return k
}

// check lets anything pass for unknown, and no inexact number for another kind.
func (k kind) check(operand any) error {
	if k == unknown || (kindOf(operand) == k && operand != (inexact{})) {
		return nil
	}
	return mistyped(operand, k)
}

// mistyped names only kinds, since it is logged, and a value may be anyone's data.
func mistyped(operand any, wanted kind) error {
	if operand == (inexact{}) {
		return errInexact
	}
	return fmt.Errorf("%s stands where %s is needed", kindOf(operand), wanted)
}

func only[T any](operand any) (T, error) {
	value, ok := unwrapped(operand).(T)
	if !ok {
		return value, mistyped(operand, kindOf(value))
	}
	return value, nil
}
