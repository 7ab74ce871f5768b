package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"sayso/render/jsontree"
)

// condition is a rule's. Left to itself, expr reads a missing value as nil, finds 5 unequal to "prod" and lets
// a product overflow, and each of those can make a condition true. So its operators give way to those in strict.go.
type condition struct {
	program        *vm.Program
	readsArguments bool
	// arguments are the names of those that it spells out, each in quotes.
	arguments []string
}

// facts are what a condition is about.
type facts struct {
	Args any    `expr:"args"`
	Tool any    `expr:"tool"`
	Key  string `expr:"key"`
}

func newFacts(keyName string, tool Tool, arguments *jsontree.Value) *facts {
	annotations := any(map[string]any{})
	if given := jsontree.Stored(string(tool.Annotations)); given != nil {
		annotations = operandOf(given)
	}
	return &facts{Args: operandOf(arguments), Tool: map[string]any{"name": tool.Name, "annotations": annotations}, Key: keyName}
}

// factTypes lets expr find a misspelt name, or a condition that is neither true nor false.
type factTypes struct {
	Args map[string]any `expr:"args"`
	Tool struct {
		Name        string         `expr:"name"`
		Annotations map[string]any `expr:"annotations"`
	} `expr:"tool"`
	Key string `expr:"key"`
}

// compileCondition returns nil for an empty one.
func compileCondition(source string) (*condition, error) {
	if source == "" {
		return nil, nil
	}
	if _, err := expr.Compile(source, expr.Env(factTypes{}), expr.AsBool()); err != nil {
		return nil, err
	}
	rewriting := &rewriter{}
	options := append(strictFunctions(), expr.Env(&facts{}), expr.Patch(rewriting), expr.Optimize(false))
	program, err := expr.Compile(source, options...)
	if rewriting.refused != "" {
		return nil, fmt.Errorf("a condition cannot use %s; its functions are %s", rewriting.refused, strings.Join(slices.Concat(listFunctions, plainFunctions), ", "))
	}
	return &condition{program, rewriting.readsArguments, rewriting.arguments}, err
}

// holds is true of a nil condition, and false of one that fails.
func (c *condition) holds(known *facts) (bool, error) {
	if c == nil {
		return true, nil
	}
	result, err := expr.Run(c.program, known)
	if located, ok := errors.AsType[*file.Error](err); ok {
		return false, errors.New(located.Message)
	}
	holds, isBool := result.(bool)
	if err == nil && !isBool {
		err = fmt.Errorf("it gives %s, not true or false", kindOf(result))
	}
	return holds, err
}
