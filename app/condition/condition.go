// Package condition reads and evaluates the conditions of a gate's rules.
//
// Their language is a part of Expr, whose library gives the tokens and the operators' precedence. Its evaluator reads
// a missing value as nil, finds 5 unequal to "prod" and lets a product overflow, and each of those can make a condition
// true. Its parser links code that calls methods by name, which makes the linker keep 4 MB of unused ones.
package condition

import (
	"fmt"

	"sayso/render/jsontree"
)

// Condition is one that is ready for calls.
type Condition struct {
	root *node
	// ReadsArguments is false if it gives the same for all calls of a tool by a key.
	ReadsArguments bool
	// Arguments are the names of those that it spells out, each in quotes.
	Arguments []string
}

// Facts are what a condition is about, by name.
type Facts map[string]any

var factKinds = map[string]kind{"args": object, "tool": object, "key": text}

// toolKinds are those of the members of the fact "tool".
var toolKinds = map[string]kind{"name": text, "annotations": object}

// NewFacts describes a call. The annotations may be nil.
func NewFacts(keyName, toolName string, annotations, arguments *jsontree.Value) Facts {
	if !annotations.Is(jsontree.Object) {
		annotations = jsontree.NewObject()
	}
	tool := map[string]any{"name": toolName, "annotations": operandOf(annotations)}
	return Facts{"args": operandOf(arguments), "tool": tool, "key": keyName}
}

// Holds is true of a nil condition, and false of one that fails.
func (c *Condition) Holds(known Facts) (bool, error) {
	if c == nil {
		return true, nil
	}
	e := &evaluation{facts: known}
	result, err := e.value(c.root)
	if err != nil {
		return false, err
	}
	holds, isBool := result.(bool)
	if !isBool {
		return false, fmt.Errorf("it gives %s, not true or false", kindOf(result))
	}
	return holds, nil
}
