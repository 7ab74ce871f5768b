package condition

import (
	"errors"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"sayso/render/jsontree"
)

// inexact stands for a number that a float would round. No operator takes it.
type inexact struct{}

// keyList is the array that keys() gives. It keeps its object, so that "in" notices a name in another case.
type keyList struct {
	names []any
	of    map[string]any
}

// unwrapped returns a keyList as an ordinary array, and any other operand as it is.
func unwrapped(operand any) any {
	list, isKeyList := operand.(keyList)
	if isKeyList {
		return list.names
	}
	return operand
}

var (
	errInexact   = errors.New("a number would have to be rounded")
	errMissing   = errors.New("is missing")
	errOtherCase = errors.New("is given in another case")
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
	if ratOf(nearest).Cmp(number) != 0 {
		return inexact{}
	}
	return nearest
}

// ratOf takes an int or a finite float.
func ratOf(operand any) *big.Rat {
	if whole, isWhole := operand.(int); isWhole {
		return big.NewRat(int64(whole), 1)
	}
	spelt, _ := new(big.Rat).SetString(strconv.FormatFloat(operand.(float64), 'g', -1, 64))
	return spelt
}

func member(container, name any) (any, error) {
	if index, isIndex := name.(int); isIndex {
		return item(container, index)
	}
	members, err := only[map[string]any](container)
	if err != nil {
		return nil, err
	}
	key, err := only[string](name)
	if err != nil {
		return nil, err
	}
	if value, found := members[key]; found {
		return value, nil
	}
	folded := FoldCase(key)
	for other := range members {
		if FoldCase(other) == folded { // the tool may well take it for this one
			return nil, errOtherCase
		}
	}
	return nil, errMissing
}

// item counts a negative index from the end.
func item(container any, index int) (any, error) {
	items, err := only[[]any](container)
	if err != nil {
		return nil, err
	}
	if index < -len(items) || index >= len(items) {
		return nil, errMissing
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

// FoldCase goes through both cases, since Go's JSON decoder takes ſ for s, and the Kelvin sign for k.
func FoldCase(key string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, key)
}
