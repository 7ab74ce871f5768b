package condition

import (
	"errors"
	"strings"
)

// The agent chooses the arguments' sizes, and a loop multiplies them. So an evaluation may take only so many steps, which bounds
// its time and its memory. A step is a node that is worked out, an item or member that is looked at, or stepBytes of text.
const (
	mostSteps = 1_000_000
	stepBytes = 64
)

var errTooMuchWork = errors.New("it takes too much work")

func (e *evaluation) spend(steps int) error {
	e.steps += steps
	if e.steps > mostSteps {
		return errTooMuchWork
	}
	return nil
}

// stepsToRead is what one pass over some operands takes. No function looks deeper into them than this does.
func stepsToRead(operands ...any) (steps int) {
	for _, operand := range operands {
		switch o := unwrapped(operand).(type) {
		case string:
			steps += len(o) / stepBytes
		case []any:
			for _, item := range o {
				text, _ := item.(string)
				steps += 1 + len(text)/stepBytes
			}
		case map[string]any:
			for key := range o {
				steps += 1 + len(key)/stepBytes
			}
		}
	}
	return steps
}

// stepsToTrim counts a search of the characters to cut for each one of the text. Those of an ordinary list fit one step.
func stepsToTrim(a []any) int {
	return len(a[0].(string)) * (len(a[1].(string)) / stepBytes) / stepBytes
}

// stepsToMatch is the most that a pattern may take which is compiled for the call.
func stepsToMatch(a []any) int {
	subject, pattern := a[0].(string), a[1].(string)
	weight := 16 // a class such as \pL is short to write and long to compile
	if strings.Contains(pattern, "{") {
		weight = 1000 // the most that it can be repeated
	}
	return len(pattern) * weight * (1 + len(subject)/stepBytes)
}
