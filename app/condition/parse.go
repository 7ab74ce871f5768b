package condition

import (
	"errors"
	"fmt"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser/lexer"
	"github.com/expr-lang/expr/parser/operator"
	"github.com/expr-lang/expr/parser/utils"
)

// mostTokens bounds how deep the parser and an evaluation recurse.
const mostTokens = 30_000

// parser keeps its first fault, and reads only the end of the text from then on.
type parser struct {
	Condition
	source []rune
	tokens []lexer.Token // those that are left, which end with EOF
	fault  *file.Error
	// variables are the values of the enclosing lets, by name.
	variables map[string]*node
	// predicates counts the enclosing ones, within which # is an item.
	predicates int
}

// Compile returns nil for an empty source.
func Compile(source string) (*Condition, error) {
	if source == "" {
		return nil, nil
	}
	located := file.NewSource(source)
	tokens, err := lexer.Lex(located)
	var malformed *file.Error
	if errors.As(err, &malformed) && malformed.Message == "invalid char escape" {
		malformed.Message = "unknown escape: " + backslashAdvice
	}
	if err != nil {
		return nil, err
	}
	if len(tokens)-1 > mostTokens { // the last is EOF
		return nil, fmt.Errorf("a condition has at most %d words and signs", mostTokens)
	}
	p := &parser{source: []rune(source), tokens: tokens, variables: map[string]*node{}}
	p.refuseComments()
	p.root = p.expression()
	if !p.peek().Is(lexer.EOF) {
		p.unexpected(p.peek())
	}
	if p.fault != nil {
		return nil, p.fault.Bind(located)
	}
	if !p.root.kind.mayBe(boolean) {
		return nil, fmt.Errorf("it gives %s, not true or false", p.root.kind)
	}
	compiled := p.Condition
	return &compiled, nil
}

// fail returns a node to go on with.
func (p *parser) fail(at lexer.Token, format string, args ...any) *node {
	if p.fault == nil {
		p.fault = &file.Error{Location: at.Location, Message: fmt.Sprintf(format, args...)}
	}
	p.tokens = []lexer.Token{{Kind: lexer.EOF}}
	return &node{form: literal}
}

func (p *parser) unexpected(token lexer.Token) *node {
	switch {
	case token.Is(lexer.EOF):
		return p.fail(token, "unexpected end of the condition")
	case token.Is(lexer.Operator, ";"): // Expr would drop what stands before it
		return p.refuse(token, `; except after a let: join its parts with "and" or "or"`)
	}
	return p.fail(token, "unexpected %s", string(p.source[token.From:token.To]))
}

func (p *parser) refuse(at lexer.Token, what string) *node {
	return p.fail(at, "a condition cannot use %s", what)
}

func (p *parser) peek() lexer.Token { return p.tokens[0] }

func (p *parser) next() lexer.Token {
	token := p.peek()
	if len(p.tokens) > 1 {
		p.tokens = p.tokens[1:]
	}
	return token
}

// sees is true if one of these operators or brackets comes next.
func (p *parser) sees(signs ...string) bool {
	return p.peek().Is(lexer.Operator, signs...) || p.peek().Is(lexer.Bracket, signs...)
}

func (p *parser) takes(sign string) bool {
	found := p.sees(sign)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(sign string) {
	switch {
	case p.takes(sign):
	case p.peek().Is(lexer.EOF):
		p.fail(p.peek(), "the condition ends where %s is needed", sign)
	default:
		p.unexpected(p.peek())
	}
}

func (p *parser) identifier() lexer.Token {
	token := p.next()
	if !token.Is(lexer.Identifier) {
		p.unexpected(token)
	}
	return token
}

// commaSeparated reads entries up to a closing bracket.
func (p *parser) commaSeparated(closing string, entry func()) {
	for !p.sees(closing) {
		entry()
		if !p.takes(",") {
			break
		}
	}
	p.expect(closing)
}

func (p *parser) expression() *node {
	if p.takes("let") {
		return p.let()
	}
	if p.sees("if") {
		return p.ifElse()
	}
	n := p.operation(0)
	if p.sees("?") {
		at := p.next()
		if p.takes(":") { // a ?: b is a or b, since only a boolean is true or false
			return p.either(at, n, p.expression())
		}
		then := p.expression()
		p.expect(":")
		return p.choose(at, n, then, p.expression())
	}
	return n
}

func (p *parser) let() *node {
	name := p.identifier()
	p.expect("=")
	value := p.expression()
	p.expect(";")
	if factKinds[name.Value] != unknown || p.variables[name.Value] != nil {
		return p.fail(name, "cannot redeclare %s", name.Value)
	}
	p.variables[name.Value] = value
	defer delete(p.variables, name.Value)
	body := p.expression()
	return &node{form: binding, name: name.Value, operands: []*node{value, body}, kind: body.kind}
}

func (p *parser) ifElse() *node {
	at := p.next()
	test := p.expression()
	then := p.block()
	p.expect("else")
	if p.sees("if") {
		return p.choose(at, test, then, p.ifElse())
	}
	return p.choose(at, test, then, p.block())
}

func (p *parser) block() *node {
	p.expect("{")
	n := p.expression()
	p.expect("}")
	return n
}

// operation reads operands with the binary operators between them that bind at least as tightly as precedence.
func (p *parser) operation(precedence int) *node {
	previous := ""
	if p.sees("not", "!") {
		previous = "not"
	}
	left := p.operand()
	for {
		negated := p.sees("not") && operator.AllowedNegateSuffix(p.tokens[1].Value)
		sign := p.peek()
		if negated {
			sign = p.tokens[1]
		}
		binary, isBinary := operator.Binary[sign.Value]
		if !sign.Is(lexer.Operator) || !isBinary || binary.Precedence < precedence {
			return left
		}
		if problem := ambiguity(previous, sign.Value); problem != "" {
			return p.fail(sign, "%s", problem)
		}
		p.takes("not")
		p.next()
		switch {
		case sign.Value == "|":
			left = p.pipe(sign, left)
		case operator.IsComparison(sign.Value):
			left = p.comparisons(sign, left, binary.Precedence+1)
		default:
			left = p.binary(sign, left, p.operation(binary.Precedence+1))
		}
		if negated {
			left = p.apply(sign, negation, left)
		}
		previous = sign.Value
	}
}

// ambiguity says why one operator needs parentheses to follow another, or returns "".
func ambiguity(previous, sign string) string {
	switch {
	case previous == "??" && sign != "??" && sign != "|":
		return fmt.Sprintf("%q cannot follow ??: put one of the two in parentheses", sign)
	case previous == "not" && isTest(sign):
		return fmt.Sprintf(`"not" would apply only to what stands before %s: write not (a %[1]s b)`, sign)
	case isTest(previous) && isTest(sign):
		return fmt.Sprintf(`%s would test the result of %s: join the tests with "and", or put the first in parentheses`, sign, previous)
	}
	return ""
}

// isTest is true of ==, <, in, matches and the like.
func isTest(sign string) bool {
	return operator.Binary[sign].Precedence == operator.Binary["=="].Precedence
}

// comparisons reads the rest of a chain such as 0 < x <= 9.
func (p *parser) comparisons(sign lexer.Token, left *node, precedence int) *node {
	right := p.operation(precedence)
	first := p.compare(sign, left, right)
	if !p.sees("<", "<=", ">", ">=") {
		return first
	}
	return p.both(sign, first, p.comparisons(p.next(), right, precedence))
}

func (p *parser) operand() *node {
	n := p.primary()
	for p.sees(".", "?.", "[") {
		n = p.step(n)
	}
	if p.sees("(") {
		return p.refuse(p.peek(), "a method")
	}
	return n
}

// step reads one step of a path. After ?. the path may lead nowhere, and so may the names that follow.
func (p *parser) step(container *node) *node {
	at := p.next()
	mayBeMissing := at.Value == "?." || (at.Value == "." && container.optional)
	var name *node
	if at.Value == "[" || (at.Value == "?." && p.takes("[")) {
		name = p.index()
	} else {
		name = p.memberName()
	}
	n := p.member(at, container, name)
	if mayBeMissing {
		letBeMissing(n)
	}
	return n
}

func (p *parser) index() *node {
	var n *node
	if !p.sees(":") {
		n = p.expression()
	}
	if p.sees(":") {
		return p.refuse(p.peek(), "a slice")
	}
	p.expect("]")
	return n
}

// memberName also takes an operator that is a word, as in args.matches.
func (p *parser) memberName() *node {
	token := p.next()
	if !token.Is(lexer.Identifier) && (!token.Is(lexer.Operator) || !utils.IsValidIdentifier(token.Value)) {
		return p.unexpected(token)
	}
	if p.seesRestOfName(token) {
		return p.fail(token, `a name with a hyphen goes in brackets and quotes, as in args["dry-run"]`)
	}
	return literalOf(token.Value)
}

// seesRestOfName is true after the "dry" of args.dry-run, but not after the "a" of args.a-args.b, which is a subtraction.
func (p *parser) seesRestOfName(name lexer.Token) bool {
	if !p.sees("-") {
		return false
	}
	word := p.tokens[1]
	if !word.Is(lexer.Identifier) || word.From != name.To+1 {
		return false
	}
	after := p.tokens[2]
	beginsPathOrCall := after.Is(lexer.Operator, ".", "?.") || after.Is(lexer.Bracket, "[", "(")
	return !beginsPathOrCall && p.variables[word.Value] == nil
}

func (p *parser) primary() *node {
	if p.predicates > 0 && p.sees(".") { // short for #.name
		return &node{form: variable, name: itemName}
	}
	token := p.next()
	switch {
	case token.Is(lexer.String):
		return p.quoted(token)
	case token.Is(lexer.Number):
		return p.number(token)
	case token.Is(lexer.Identifier) && p.sees("("):
		return p.call(token)
	case token.Is(lexer.Identifier):
		return p.named(token)
	case token.Is(lexer.Operator, "not", "!", "-", "+"):
		return p.apply(token, unaryOperators[token.Value], p.operation(operator.Unary[token.Value].Precedence))
	case token.Is(lexer.Operator, "#") && p.predicates > 0:
		return p.item()
	case token.Is(lexer.Bracket, "("):
		n := p.expression()
		p.expect(")")
		return n
	case token.Is(lexer.Bracket, "["):
		return p.array()
	case token.Is(lexer.Bracket, "{"):
		return p.object()
	}
	return p.unexpected(token)
}

func (p *parser) named(token lexer.Token) *node {
	name := token.Value
	switch {
	case name == "true" || name == "false":
		return literalOf(name == "true")
	case name == "nil":
		return literalOf(nil)
	case name == "null" && p.variables[name] == nil:
		return p.fail(token, "unknown name null: write nil")
	case p.variables[name] != nil:
		value := p.variables[name]
		return &node{form: variable, name: name, kind: value.kind, hasDefault: value.hasDefault}
	case factKinds[name] != unknown:
		p.ReadsArguments = p.ReadsArguments || name == "args"
		return &node{form: fact, name: name, kind: factKinds[name]}
	}
	return p.fail(token, "unknown name %s", name)
}

// item reads what follows a #.
func (p *parser) item() *node {
	if !p.peek().Is(lexer.Identifier) {
		return &node{form: variable, name: itemName}
	}
	name := p.next()
	if "#"+name.Value != indexName {
		return p.fail(name, "unknown name #%s", name.Value)
	}
	return &node{form: variable, name: indexName, kind: number}
}

func (p *parser) array() *node {
	n := &node{form: arrayLiteral, kind: array}
	p.commaSeparated("]", func() { n.operands = append(n.operands, p.expression()) })
	return n
}

func (p *parser) object() *node {
	n := &node{form: objectLiteral, kind: object}
	p.commaSeparated("}", func() {
		key := p.key()
		p.expect(":")
		n.operands = append(n.operands, key, p.expression())
	})
	return n
}

func (p *parser) key() *node {
	at := p.peek()
	if p.sees("(") {
		return p.typed(at, p.expression(), text)
	}
	if at.Is(lexer.String) {
		return p.quoted(p.next())
	}
	if !at.Is(lexer.Number) && !at.Is(lexer.Identifier) {
		return p.unexpected(at)
	}
	return literalOf(p.next().Value)
}

func (p *parser) pipe(sign lexer.Token, first *node) *node {
	name := p.next()
	if !name.Is(lexer.Identifier) || !p.sees("(") {
		return p.fail(sign, "a function must follow |, which is not the same as ||")
	}
	return p.call(name, first)
}

// call reads a function's arguments. A pipe gives the first.
func (p *parser) call(name lexer.Token, arguments ...*node) *node {
	overItems, isOverItems := listFunctions[name.Value]
	plain, isPlain := plainFunctions[name.Value]
	if !isOverItems && !isPlain {
		return p.refuse(name, name.Value+"(); its functions are "+functionNames())
	}
	p.expect("(")
	p.commaSeparated(")", func() {
		if isOverItems && len(arguments) == 1 {
			arguments = append(arguments, p.predicate())
		} else {
			arguments = append(arguments, p.expression())
		}
	})
	if isOverItems {
		return p.iterate(name, overItems, arguments)
	}
	// What the agent chooses has a length only as an array. Otherwise the text "*" would pass for a short list.
	if name.Value == "len" && len(arguments) == 1 && arguments[0].kind != text && arguments[0].kind != object {
		plain.takes = []kind{array}
	}
	return p.apply(name, plain, arguments...)
}

func (p *parser) predicate() *node {
	p.predicates++
	defer func() { p.predicates-- }()
	if p.sees("{") {
		return p.block()
	}
	return p.expression()
}
