package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"sayso/render/jsontree"
)

// condition is a rule's. Left to itself, expr reads a missing value as nil, finds 5 unequal to "prod" and lets
// a product overflow, and each of those can make a condition true. So its operators give way to those in strict.go.
type condition struct {
	program        *vm.Program
	readsArguments bool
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
	return &condition{program, rewriting.readsArguments}, err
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

// The functions of expr that neither round nor convert.
var (
	listFunctions  = []string{"all", "any", "none", "one", "count", "filter", "map", "sum"}
	plainFunctions = []string{"len", "keys", "values", "abs", "lower", "upper", "trim", "trimPrefix", "trimSuffix", "split", "hasPrefix", "hasSuffix"}
)

// rewriter is handed each node of a condition after those below it.
type rewriter struct {
	refused        string
	readsArguments bool
}

func (r *rewriter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		r.readsArguments = r.readsArguments || n.Value == "args"
		if n.Value == "$env" {
			r.refused = n.Value
		}
	case *ast.CallNode:
		r.refused = "a method"
	case *ast.SliceNode:
		r.refused = "a slice"
	case *ast.MemberNode:
		ast.Patch(node, call(memberFunction, n.Node, n.Property))
	case *ast.ChainNode:
		letBeMissing(n.Node)
		ast.Patch(node, n.Node)
	case *ast.BinaryNode:
		ast.Patch(node, r.operator(n))
	case *ast.BuiltinNode:
		ast.Patch(node, r.function(n))
	}
}

func (r *rewriter) operator(n *ast.BinaryNode) ast.Node {
	switch n.Operator {
	case "==", "!=":
		if isNil(n.Left) || isNil(n.Right) {
			return n
		}
		return &ast.BinaryNode{Operator: n.Operator, Left: call(equalFunction, n.Left, n.Right), Right: &ast.BoolNode{Value: true}}
	case "in":
		return call(inFunction, n.Left, n.Right)
	case "+", "-", "*", "/":
		return call(calculateFunction, &ast.StringNode{Value: n.Operator}, n.Left, n.Right)
	case "contains", "startsWith", "endsWith", "matches":
		n.Left, n.Right = asText(n.Left), asText(n.Right)
	case "??":
		letBeMissing(n.Left)
	case "**", "^", "..":
		r.refused = n.Operator
	}
	return n
}

func (r *rewriter) function(n *ast.BuiltinNode) ast.Node {
	if !slices.Contains(listFunctions, n.Name) {
		if !slices.Contains(plainFunctions, n.Name) {
			r.refused = n.Name + "()"
		}
		return n
	}
	n.Arguments[0] = call(listFunction, n.Arguments[0])
	switch {
	case n.Name != "sum":
		return n
	case len(n.Arguments) == 1:
		return call(sumFunction, n.Arguments[0])
	}
	return call(sumFunction, &ast.BuiltinNode{Name: "map", Arguments: n.Arguments})
}

// letBeMissing is for a path such as args.options.force, where the operator has written ?. or ?? to say that it may lead nowhere.
func letBeMissing(path ast.Node) {
	step, isCall := path.(*ast.CallNode)
	if !isCall {
		return
	}
	if callee, _ := step.Callee.(*ast.IdentifierNode); callee != nil && callee.Value == memberFunction {
		callee.Value = optionalMemberFunction
		letBeMissing(step.Arguments[0])
	}
}

// asText leaves a literal alone, so that a pattern is compiled once.
func asText(n ast.Node) ast.Node {
	if _, isLiteral := n.(*ast.StringNode); isLiteral {
		return n
	}
	return call(textFunction, n)
}

func isNil(n ast.Node) bool {
	_, is := n.(*ast.NilNode)
	return is
}

func call(function string, arguments ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: function}, Arguments: arguments}
}
