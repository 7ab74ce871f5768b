package gate

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// The functions of expr that neither round nor convert.
var (
	listFunctions  = []string{"all", "any", "none", "one", "count", "filter", "map", "sum"}
	plainFunctions = []string{"len", "keys", "values", "abs", "lower", "upper", "trim", "trimPrefix", "trimSuffix", "split", "hasPrefix", "hasSuffix"}
)

// rewriter is handed each node of a condition after those below it.
type rewriter struct {
	refused        string
	readsArguments bool
	arguments      []string
}

func (r *rewriter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		r.readsArguments = r.readsArguments || isArguments(n)
		if n.Value == "$env" {
			r.refused = n.Value
		}
	case *ast.CallNode:
		if calleeOf(n) == nil { // a chain such as 0 < x < 9 shares its middle, so that the calls put into it come here too
			r.refused = "a method"
		}
	case *ast.UnaryNode:
		n.Node = asOperandOf(n.Operator, n.Node)
	case *ast.SliceNode:
		r.refused = "a slice"
	case *ast.MemberNode:
		if name := n.Property.String(); isArguments(n.Node) && isText(n.Property) && !slices.Contains(r.arguments, name) {
			r.arguments = append(r.arguments, name)
		}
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
		if isCollection(n.Left) || isCollection(n.Right) {
			r.refused = n.Operator + " on an array or an object"
		}
		return &ast.BinaryNode{Operator: n.Operator, Left: call(equalFunction, n.Left, n.Right), Right: &ast.BoolNode{Value: true}}
	case "<", "<=", ">", ">=":
		if !isText(n.Left) && !isText(n.Right) { // two numbers in quotes would be ordered as text
			n.Left, n.Right = call(numberFunction, n.Left), call(numberFunction, n.Right)
		}
	case "and", "&&", "or", "||":
		n.Left, n.Right = call(truthFunction, n.Left), call(truthFunction, n.Right)
	case "in":
		return lookFor(n.Left, n.Right)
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

func asOperandOf(unary string, operand ast.Node) ast.Node {
	if unary == "not" || unary == "!" {
		return call(truthFunction, operand)
	}
	return call(numberFunction, operand)
}

// lookFor takes a container for an array, unless the condition itself says that it is an object.
func lookFor(wanted, container ast.Node) ast.Node {
	if function, is := container.(*ast.BuiltinNode); is && function.Name == "keys" {
		return call(hasKeyFunction, function.Arguments[0], wanted)
	}
	if isObject(container) {
		return call(hasKeyFunction, container, wanted)
	}
	return call(inFunction, wanted, container)
}

func (r *rewriter) function(n *ast.BuiltinNode) ast.Node {
	if n.Name == "len" && !hasKnownType(n.Arguments[0]) { // or "*" would pass for a short list
		n.Arguments[0] = call(listFunction, n.Arguments[0])
	}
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
	if first, isChoice := path.(*ast.BinaryNode); isChoice && first.Operator == "??" {
		letBeMissing(first.Right)
	}
	step, isCall := path.(*ast.CallNode)
	if !isCall {
		return
	}
	if callee := calleeOf(step); callee != nil && callee.Value == memberFunction {
		callee.Value = optionalMemberFunction
		letBeMissing(step.Arguments[0])
	}
}

// asText leaves a literal alone, so that a pattern is compiled once.
func asText(n ast.Node) ast.Node {
	if isText(n) {
		return n
	}
	return call(textFunction, n)
}

func call(function string, arguments ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: function}, Arguments: arguments}
}
