package gate

import (
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// calleeOf returns nil unless a call is of one of the functions in strict.go.
func calleeOf(n *ast.CallNode) *ast.IdentifierNode {
	callee, _ := n.Callee.(*ast.IdentifierNode)
	if callee == nil || !strings.Contains(callee.Value, " ") {
		return nil
	}
	return callee
}

// hasKnownType is false of a value whose type is the agent's choice.
func hasKnownType(n ast.Node) bool {
	_, isResult := n.(*ast.BuiltinNode)
	return isResult || isObject(n) || isNamed(n, "key") || isOfTool(n, "name")
}

// isObject is true of what is one in every call.
func isObject(n ast.Node) bool {
	_, isLiteral := n.(*ast.MapNode)
	return isLiteral || isArguments(n) || isOfTool(n, "annotations")
}

func isCollection(n ast.Node) bool {
	_, isArray := n.(*ast.ArrayNode)
	return isArray || isObject(n)
}

// isOfTool is for a member that has been rewritten.
func isOfTool(n ast.Node, member string) bool {
	step, isCall := n.(*ast.CallNode)
	return isCall && isNamed(step.Callee, memberFunction) && isNamed(step.Arguments[0], "tool") && step.Arguments[1].String() == strconv.Quote(member)
}

func isArguments(n ast.Node) bool { return isNamed(n, "args") }

func isNamed(n ast.Node, name string) bool {
	identifier, is := n.(*ast.IdentifierNode)
	return is && identifier.Value == name
}

func isText(n ast.Node) bool {
	_, is := n.(*ast.StringNode)
	return is
}

func isNil(n ast.Node) bool {
	_, is := n.(*ast.NilNode)
	return is
}
