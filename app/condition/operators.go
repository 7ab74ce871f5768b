package condition

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

var errDividesByZero = errors.New("it divides by zero")

var unaryOperators = map[string]function{
	"not": negation,
	"!":   negation,
	"+":   ofOne(number, number, func(n any) any { return n }),
	"-":   ofOne(number, number, opposite),
}

// binaryOperators are those that need only their operands' values.
var binaryOperators = map[string]function{
	"+":          arithmetic((*big.Rat).Add),
	"-":          arithmetic((*big.Rat).Sub),
	"*":          arithmetic((*big.Rat).Mul),
	"/":          {takes: []kind{number, number}, gives: number, call: divide},
	"%":          {takes: []kind{number, number}, gives: number, call: remainder},
	"contains":   ofTwoTexts(boolean, strings.Contains),
	"startsWith": ofTwoTexts(boolean, strings.HasPrefix),
	"endsWith":   ofTwoTexts(boolean, strings.HasSuffix),
	"matches":    {takes: []kind{text, text}, gives: boolean, call: matchesPattern, moreSteps: stepsToMatch},
}

// What an operator stands for where that depends on how its operands are written.
var (
	negation        = ofOne(boolean, boolean, func(b bool) bool { return !b })
	joining         = ofTwoTexts(text, func(a, b string) string { return a + b })
	addingOrJoining = function{takes: []kind{unknown, unknown}, call: addOrJoin}
	bothNull        = test(unknown, unknown, func(a, b any) (bool, error) { return a == nil && b == nil, nil })
	equality        = test(unknown, unknown, equal)
	inArray         = test(unknown, array, isIn)
	inObject        = test(text, object, isKeyOf)
)

func test(left, right kind, holds func(a, b any) (bool, error)) function {
	return function{takes: []kind{left, right}, gives: boolean, call: func(a []any) (any, error) { return holds(a[0], a[1]) }}
}

func comparison(sign string, of kind, order func(a, b any) (int, error)) function {
	return test(of, of, func(a, b any) (bool, error) {
		place, err := order(a, b)
		switch {
		case err != nil:
			return false, err
		case place < 0:
			return sign == "<" || sign == "<=", nil
		case place > 0:
			return sign == ">" || sign == ">=", nil
		}
		return sign == "<=" || sign == ">=", nil
	})
}

func orderNumbers(a, b any) (int, error) { return cmp.Compare(floatOf(a), floatOf(b)), nil }

// floatOf rounds nothing, since no exact number is beyond 2⁵³.
func floatOf(exact any) float64 {
	if whole, isWhole := exact.(int); isWhole {
		return float64(whole)
	}
	return exact.(float64)
}

func equal(a, b any) (bool, error) {
	switch {
	case a == (inexact{}) || b == (inexact{}):
		return false, errInexact
	case kindOf(a) != kindOf(b):
		return false, mistyped(a, kindOf(b))
	case kindOf(a).isCollection():
		return false, errors.New("arrays and objects cannot be compared")
	case kindOf(a) == number:
		return floatOf(a) == floatOf(b), nil
	}
	return a == b, nil
}

// isIn is true if any item is equal. Otherwise it fails if an item could not be compared.
func isIn(wanted, list any) (found bool, err error) {
	names, isKeyList := list.(keyList)
	if isKeyList {
		return isKeyOf(wanted, names.of)
	}
	for _, candidate := range list.([]any) {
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

func isKeyOf(key, members any) (bool, error) {
	if err := text.check(key); err != nil {
		return false, err
	}
	_, err := member(members, key)
	if errors.Is(err, errMissing) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("a property %w", err)
	}
	return true, nil
}

// matchesPattern is for a pattern that may be an argument, so its fault does not quote it.
func matchesPattern(a []any) (any, error) {
	matches, err := regexp.MatchString(a[1].(string), a[0].(string))
	if err != nil {
		return nil, errors.New("a pattern is no regular expression")
	}
	return matches, nil
}

type calculation func(result, x, y *big.Rat) *big.Rat

// of takes two exact numbers.
func (c calculation) of(a, b any) (any, error) {
	result := exactly(c(new(big.Rat), ratOf(a), ratOf(b)))
	return result, number.check(result)
}

func arithmetic(c calculation) function {
	return function{takes: []kind{number, number}, gives: number, call: func(a []any) (any, error) { return c.of(a[0], a[1]) }}
}

func add(a, b any) (any, error) { return calculation((*big.Rat).Add).of(a, b) }

func addOrJoin(a []any) (any, error) {
	if start, isText := a[0].(string); isText {
		end, err := only[string](a[1])
		return start + end, err
	}
	if err := errors.Join(number.check(a[0]), number.check(a[1])); err != nil {
		return nil, err
	}
	return add(a[0], a[1])
}

func divide(a []any) (any, error) {
	if ratOf(a[1]).Sign() == 0 {
		return nil, errDividesByZero
	}
	return calculation((*big.Rat).Quo).of(a[0], a[1])
}

func remainder(a []any) (any, error) {
	x, xIsWhole := a[0].(int)
	y, yIsWhole := a[1].(int)
	if !xIsWhole || !yIsWhole {
		return nil, errors.New("% takes whole numbers")
	}
	if y == 0 {
		return nil, errDividesByZero
	}
	return x % y, nil
}

func opposite(n any) any {
	if whole, isWhole := n.(int); isWhole {
		return -whole
	}
	return -n.(float64)
}
