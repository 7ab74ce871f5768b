package condition

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/parser/lexer"
)

// form is what a node does with its operands.
type form int

const (
	literal       form = iota
	fact               // by its name
	variable           // by its name
	arrayLiteral       // the items
	objectLiteral      // a key, its value, and so on
	pathStep           // a container, and a name or an index
	application        // the function's arguments
	iteration          // a list, and what to work out for each item
	choice             // a test, and the values for true and for false
	junction           // the two sides of "and" or "or"
	fallback           // a value, and another for when that is null
	binding            // the named variable's value, and what may use it
)

// node is a part of a condition. The functions below make one from its operands, and refuse what could never be evaluated.
type node struct {
	form     form
	operands []*node
	// kind is unknown if the agent chooses it.
	kind  kind
	name  string
	value any
	// optional makes a step that leads nowhere give null.
	optional bool
	// hasDefault is set if ?? keeps the value from being null, whatever its kind.
	hasDefault bool
	// settledBy is the result of one side that makes the other irrelevant: false for "and", and true for "or".
	settledBy bool
	function  function
	overItems listFunction
}

// The variables of a predicate.
const (
	itemName  = "#"
	indexName = "#index"
)

func literalOf(value any) *node { return &node{form: literal, value: value, kind: kindOf(value)} }

func (n *node) isLiteral(k kind) bool { return n.form == literal && n.kind == k }

func (n *node) isFact(name string) bool { return n.form == fact && n.name == name }

func (n *node) mayBeNull() bool { return n.kind.mayBe(null) && !n.hasDefault }

// typed returns n, unless it or its default cannot be of the wanted kind.
func (p *parser) typed(at lexer.Token, n *node, wanted kind) *node {
	if !n.kind.mayBe(wanted) {
		return p.fail(at, "%s stands where %s is needed", n.kind, wanted)
	}
	if n.form == fallback {
		p.typed(at, n.operands[1], wanted)
	}
	return n
}

func (p *parser) apply(at lexer.Token, f function, arguments ...*node) *node {
	if len(arguments) > len(f.takes) || len(arguments) < len(f.takes)-len(f.defaults) {
		return p.fail(at, "%s() has the wrong number of arguments", at.Value)
	}
	for _, value := range f.defaults[len(f.defaults)-(len(f.takes)-len(arguments)):] {
		arguments = append(arguments, literalOf(value))
	}
	for i, argument := range arguments {
		p.typed(at, argument, f.takes[i])
	}
	return &node{form: application, function: f, operands: arguments, kind: f.gives}
}

func (p *parser) iterate(at lexer.Token, f listFunction, arguments []*node) *node {
	if len(arguments) == 1 && f.takesBareItems {
		arguments = append(arguments, &node{form: variable, name: itemName})
	}
	if len(arguments) != 2 {
		return p.fail(at, "%s() has the wrong number of arguments", at.Value)
	}
	p.typed(at, arguments[0], array)
	p.typed(at, arguments[1], f.each)
	return &node{form: iteration, overItems: f, operands: arguments, kind: f.gives}
}

func (p *parser) choose(at lexer.Token, test, then, otherwise *node) *node {
	return &node{form: choice, operands: []*node{p.typed(at, test, boolean), then, otherwise}, kind: then.kind.or(otherwise.kind)}
}

func (p *parser) member(at lexer.Token, container, name *node) *node {
	n := &node{form: pathStep, operands: []*node{container, name}}
	spelt, isSpelt := name.value.(string)
	switch {
	case isSpelt && container.isFact("tool"):
		n.kind = toolKinds[spelt]
		if n.kind == unknown {
			return p.fail(at, "a tool has a name and annotations, and no %s", spelt)
		}
	case isSpelt && container.isFact("args"):
		quoted := strconv.Quote(spelt)
		if !slices.Contains(p.Arguments, quoted) {
			p.Arguments = append(p.Arguments, quoted)
		}
	case isSpelt && !container.kind.mayBe(object):
		return p.fail(at, "%s has no %s", container.kind, spelt)
	case isSpelt:
		p.typed(at, container, object)
	case container.kind == object:
		p.typed(at, name, text)
	default:
		p.typed(at, container, array)
	}
	return n
}

// describe names what a step looks for, but only if the condition spells it out: a failure is logged, and a value may be anyone's data.
func describe(name *node) string {
	switch {
	case name.isLiteral(text):
		return fmt.Sprintf("%.40q", name.value)
	case name.isLiteral(number):
		return fmt.Sprintf("item %v", name.value)
	}
	return "a property or an item"
}

// letBeMissing is for a path such as args.options.force, where the operator has written ?. or ?? to say that it may lead nowhere.
func letBeMissing(path *node) {
	if path.form == fallback {
		letBeMissing(path.operands[1])
	}
	if path.form == pathStep {
		path.optional = true
		letBeMissing(path.operands[0])
	}
}

func (p *parser) binary(sign lexer.Token, left, right *node) *node {
	switch sign.Value {
	case "and", "&&":
		return p.both(sign, left, right)
	case "or", "||":
		return p.either(sign, left, right)
	case "??":
		return p.withDefault(sign, left, right)
	case "==":
		return p.equals(sign, left, right)
	case "!=":
		return p.apply(sign, negation, p.equals(sign, left, right))
	case "in":
		return p.lookFor(sign, left, right)
	case "matches":
		return p.matches(sign, left, right)
	case "+":
		if left.kind == text || right.kind == text {
			return p.apply(sign, joining, left, right)
		}
		if left.kind == unknown && right.kind == unknown {
			return p.apply(sign, addingOrJoining, left, right)
		}
	}
	f, isKnown := binaryOperators[sign.Value]
	if !isKnown {
		return p.refuse(sign, sign.Value)
	}
	return p.apply(sign, f, left, right)
}

func (p *parser) both(sign lexer.Token, left, right *node) *node {
	return p.join(sign, left, right, false)
}

func (p *parser) either(sign lexer.Token, left, right *node) *node {
	return p.join(sign, left, right, true)
}

func (p *parser) join(sign lexer.Token, left, right *node, settledBy bool) *node {
	sides := []*node{p.typed(sign, left, boolean), p.typed(sign, right, boolean)}
	return &node{form: junction, operands: sides, settledBy: settledBy, kind: boolean}
}

// withDefault refuses a default that would never be used, as in args.env == "prod" ?? false, where it is that of "prod".
func (p *parser) withDefault(sign lexer.Token, value, otherwise *node) *node {
	if !value.kind.mayBe(null) {
		return p.fail(sign, "?? follows %s that is never missing: put it directly after the argument, as in (args.n ?? 0)", value.kind)
	}
	letBeMissing(value)
	return &node{form: fallback, operands: []*node{value, otherwise}, kind: value.kind.or(otherwise.kind), hasDefault: !otherwise.mayBeNull()}
}

func (p *parser) equals(sign lexer.Token, left, right *node) *node {
	if left.isLiteral(null) || right.isLiteral(null) {
		if !left.mayBeNull() || !right.mayBeNull() {
			return p.fail(sign, "nil is compared with what is never missing: drop the test, test an argument, as in args?.cc == nil, or test whether len() is 0")
		}
		return p.apply(sign, bothNull, left, right)
	}
	if left.kind.isCollection() || right.kind.isCollection() {
		return p.refuse(sign, sign.Value+" on an array or an object")
	}
	p.typed(sign, right, left.kind)
	p.typed(sign, left, right.kind)
	return p.apply(sign, equality, left, right)
}

// compare takes texts only if the condition quotes one, since as text "1000" is less than "50".
func (p *parser) compare(sign lexer.Token, left, right *node) *node {
	for _, side := range []*node{left, right} {
		if side.isLiteral(text) {
			return p.compareTexts(sign, left, right, side.value.(string))
		}
	}
	if left.kind == text || right.kind == text {
		return p.fail(sign, `%s orders a text only against a quoted date or time directly beside it, as in args.due %[1]s "2027-01-31"`, sign.Value)
	}
	return p.apply(sign, comparison(sign.Value, number, orderNumbers), left, right)
}

// compareTexts takes only dates and times. The alphabet would put quantities, ranks such as "medium", and "now" in the wrong order.
func (p *parser) compareTexts(sign lexer.Token, left, right *node, quoted string) *node {
	for _, format := range timeFormats {
		if format.fits(quoted) {
			return p.apply(sign, comparison(sign.Value, text, format.orderAgainst(quoted)), p.inFormat(sign, left, format), p.inFormat(sign, right, format))
		}
	}
	return p.fail(sign, `%s cannot order the text %q: write a number without quotes, a date as "2027-01-31" or a time up to "23:59", or list the values after in`,
		sign.Value, quoted)
}

// inFormat returns n, unless it or its default is a quoted text that does not fit.
func (p *parser) inFormat(at lexer.Token, n *node, format timeFormat) *node {
	if n.isLiteral(text) && !format.fits(n.value.(string)) {
		return p.fail(at, "%q stands where %s is needed", n.value, format.name)
	}
	if n.form == fallback {
		p.inFormat(at, n.operands[1], format)
	}
	return n
}

// lookFor takes a container for an array, unless the condition itself says that it is an object.
func (p *parser) lookFor(sign lexer.Token, wanted, container *node) *node {
	if wanted.kind.isCollection() {
		return p.refuse(sign, "in after an array or an object")
	}
	if container.kind == object {
		return p.apply(sign, inObject, wanted, container)
	}
	if container.form == arrayLiteral {
		for _, item := range container.operands {
			p.typed(sign, item, wanted.kind)
		}
	}
	return p.apply(sign, inArray, wanted, container)
}

// matches compiles a pattern in quotes once.
func (p *parser) matches(sign lexer.Token, subject, pattern *node) *node {
	if !pattern.isLiteral(text) {
		return p.apply(sign, binaryOperators["matches"], subject, pattern)
	}
	spelt := pattern.value.(string)
	if mayHoldName(spelt) {
		return p.fail(sign, "the pattern can be read two ways. For a backslash, use backticks and write it twice, as in `^C:\\\\temp`. "+
			"For an escape, put it in brackets, as in `[\\n]Bcc:`")
	}
	compiled, err := regexp.Compile(spelt)
	if err != nil {
		return p.fail(sign, "%v", err)
	}
	return p.apply(sign, ofOne(text, boolean, compiled.MatchString), subject)
}
