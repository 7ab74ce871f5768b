package gate

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"github.com/expr-lang/expr"

	"sayso/render/jsontree"
)

// The functions that take the place of expr's operators. No condition can name them, since these are no identifiers.
const (
	memberFunction         = "strict member"
	optionalMemberFunction = "optional member"
	equalFunction          = "strict equal"
	inFunction             = "strict in"
	hasKeyFunction         = "strict key"
	numberFunction         = "strict number"
	truthFunction          = "strict boolean"
	calculateFunction      = "exact calculation"
	sumFunction            = "exact sum"
	textFunction           = "strict text"
	listFunction           = "strict list"
)

func strictFunctions() []expr.Option {
	return []expr.Option{
		expr.Function(memberFunction, func(a ...any) (any, error) { return member(a[0], a[1]) }),
		expr.Function(optionalMemberFunction, func(a ...any) (any, error) { return optionalMember(a[0], a[1]) }),
		expr.Function(equalFunction, func(a ...any) (any, error) { return equal(a[0], a[1]) }),
		expr.Function(inFunction, func(a ...any) (any, error) { return isIn(a[0], a[1]) }),
		expr.Function(hasKeyFunction, func(a ...any) (any, error) { return hasKey(a[0], a[1]) }),
		expr.Function(numberFunction, func(a ...any) (any, error) { return onlyNumber(a[0]) }),
		expr.Function(truthFunction, func(a ...any) (any, error) { return only[bool](a[0]) }),
		expr.Function(calculateFunction, func(a ...any) (any, error) { return calculate(a[0], a[1], a[2]) }),
		expr.Function(sumFunction, func(a ...any) (any, error) { return sum(a[0]) }),
		expr.Function(textFunction, func(a ...any) (any, error) { return only[string](a[0]) }),
		expr.Function(listFunction, func(a ...any) (any, error) { return listOf(a[0]) }),
	}
}

// inexact stands for a number that a float would round. No operator takes it.
type inexact struct{}

var (
	errInexact = errors.New("a number would have to be rounded")
	errMissing = errors.New("is missing")
)

// operandOf returns a value as a condition sees it.
func operandOf(v *jsontree.Value) any {
	switch v.Kind {
	case jsontree.Number:
		return exactly(v.Rat())
	case jsontree.Array:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = operandOf(item)
		}
		return items
	case jsontree.Object:
		members := map[string]any{}
		for _, m := range v.Members() {
			members[m.Key] = operandOf(m.Value)
		}
		return members
	default:
		return v.Any()
	}
}

// exactly returns an int, a float whose shortest spelling is that very number, or inexact. Such floats compare as their spellings do.
func exactly(number *big.Rat) any {
	if new(big.Rat).Abs(number).Cmp(big.NewRat(1<<53, 1)) > 0 {
		return inexact{}
	}
	if number.IsInt() {
		return int(number.Num().Int64())
	}
	nearest, _ := number.Float64()
	if spelt, _ := ratOf(nearest); spelt.Cmp(number) != 0 {
		return inexact{}
	}
	return nearest
}

func ratOf(operand any) (*big.Rat, error) {
	switch n := operand.(type) {
	case int:
		return big.NewRat(int64(n), 1), nil
	case float64:
		if number, ok := new(big.Rat).SetString(strconv.FormatFloat(n, 'g', -1, 64)); ok {
			return number, nil
		}
	}
	return nil, mistyped(operand, 0)
}

func kindOf(operand any) string {
	switch operand.(type) {
	case nil:
		return "null"
	case bool:
		return "a boolean"
	case int, float64, inexact:
		return "a number"
	case string:
		return "a string"
	case map[string]any:
		return "an object"
	}
	return "an array"
}

// mistyped names only kinds, since it is logged, and a value may be anyone's data.
func mistyped(operand, wanted any) error {
	if operand == (inexact{}) || wanted == (inexact{}) {
		return errInexact
	}
	return fmt.Errorf("%s stands where %s is needed", kindOf(operand), kindOf(wanted))
}

func only[T any](operand any) (T, error) {
	value, ok := operand.(T)
	if !ok {
		return value, mistyped(operand, value)
	}
	return value, nil
}

func onlyNumber(operand any) (any, error) {
	_, err := ratOf(operand)
	return operand, err
}

func listOf(operand any) ([]any, error) {
	texts, isSplit := operand.([]string)
	if !isSplit {
		return only[[]any](operand)
	}
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items, nil
}

func member(container, name any) (any, error) {
	if index, isIndex := name.(int); isIndex {
		return item(container, index)
	}
	members, err := only[map[string]any](container)
	key, keyErr := only[string](name)
	if err := errors.Join(err, keyErr); err != nil {
		return nil, err
	}
	if value, found := members[key]; found {
		return value, nil
	}
	for other := range members {
		if foldCase(other) == foldCase(key) { // the tool may well take it for this one
			return nil, fmt.Errorf("%.40q is given in another case", key)
		}
	}
	return nil, fmt.Errorf("%.40q %w", key, errMissing)
}

// item counts a negative index from the end.
func item(container any, index int) (any, error) {
	items, err := listOf(container)
	if err != nil {
		return nil, err
	}
	if index < -len(items) || index >= len(items) {
		return nil, fmt.Errorf("item %d %w", index, errMissing)
	}
	return items[(index+len(items))%len(items)], nil
}

func optionalMember(container, name any) (any, error) {
	if container == nil {
		return nil, nil
	}
	value, err := member(container, name)
	if errors.Is(err, errMissing) {
		return nil, nil
	}
	return value, err
}

func equal(a, b any) (bool, error) {
	if kindOf(a) != kindOf(b) {
		return false, mistyped(a, b)
	}
	switch a.(type) {
	case nil, bool, string:
		return a == b, nil
	case int, float64, inexact:
		x, xErr := ratOf(a)
		y, yErr := ratOf(b)
		if xErr != nil || yErr != nil {
			return false, errInexact
		}
		return x.Cmp(y) == 0, nil
	}
	return false, errors.New("arrays and objects cannot be compared")
}

func hasKey(object, name any) (bool, error) {
	key, err := only[string](name)
	if err == nil {
		_, err = member(object, key)
	}
	if errors.Is(err, errMissing) {
		return false, nil
	}
	return err == nil, err
}

// isIn is false only if every item could be compared.
func isIn(wanted, array any) (bool, error) {
	items, err := listOf(array)
	for _, candidate := range items {
		same, unlike := equal(wanted, candidate)
		if same {
			return true, nil
		}
		if unlike != nil {
			err = unlike
		}
	}
	return false, err
}

func calculate(operator, a, b any) (any, error) {
	if text, isText := a.(string); isText && operator == "+" {
		more, err := only[string](b)
		return text + more, err
	}
	x, xErr := ratOf(a)
	y, yErr := ratOf(b)
	if err := errors.Join(xErr, yErr); err != nil {
		return nil, err
	}
	switch {
	case operator == "+":
		x.Add(x, y)
	case operator == "-":
		x.Sub(x, y)
	case operator == "*":
		x.Mul(x, y)
	case y.Sign() == 0:
		return nil, errors.New("it divides by zero")
	default:
		x.Quo(x, y)
	}
	result := exactly(x)
	if result == (inexact{}) {
		return nil, errInexact
	}
	return result, nil
}

func sum(list any) (total any, err error) {
	items, err := listOf(list)
	total = 0
	for i := 0; err == nil && i < len(items); i++ {
		total, err = calculate("+", total, items[i])
	}
	return total, err
}
