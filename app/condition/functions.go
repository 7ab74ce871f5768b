package condition

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// function is also an operator. The kinds of its arguments are checked before call gets them.
type function struct {
	takes []kind
	// defaults stand for the last arguments, where those are left out.
	defaults []any
	gives    kind
	call     func(arguments []any) (any, error)
	// moreSteps is set if call may take more than one pass over its arguments.
	moreSteps func(arguments []any) int
}

// plainFunctions and listFunctions are those of Expr that neither round nor convert.
var plainFunctions = map[string]function{
	"len":        {takes: []kind{unknown}, gives: number, call: length},
	"keys":       ofOne(object, array, keys),
	"values":     ofOne(object, array, values),
	"abs":        ofOne(number, number, absolute),
	"lower":      ofOne(text, text, strings.ToLower),
	"upper":      ofOne(text, text, strings.ToUpper),
	"trim":       ofTwoTexts(text, strings.Trim).withDefault(whiteSpace).taking(stepsToTrim),
	"trimPrefix": ofTwoTexts(text, strings.TrimPrefix).withDefault(" "),
	"trimSuffix": ofTwoTexts(text, strings.TrimSuffix).withDefault(" "),
	"hasPrefix":  ofTwoTexts(boolean, strings.HasPrefix),
	"hasSuffix":  ofTwoTexts(boolean, strings.HasSuffix),
	"split":      {takes: []kind{text, text, number}, defaults: []any{-1}, gives: array, call: split},
}

// whiteSpace is Unicode's.
const whiteSpace = "\t\n\v\f\r \u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"

// listFunction works out a result for each item of a list, and concludes from those.
type listFunction struct {
	each, gives kind
	// takesBareItems lets the items themselves be the results.
	takesBareItems bool
	// settledBy is the result of one item that makes all others irrelevant, even those that fail.
	settledBy any
	conclude  func(items, results []any) (any, error)
}

var listFunctions = map[string]listFunction{
	"all":    {each: boolean, gives: boolean, settledBy: false, conclude: counting(false, func(n int) any { return n == 0 })},
	"any":    {each: boolean, gives: boolean, settledBy: true, conclude: counting(true, func(n int) any { return n > 0 })},
	"none":   {each: boolean, gives: boolean, settledBy: true, conclude: counting(true, func(n int) any { return n == 0 })},
	"one":    {each: boolean, gives: boolean, conclude: counting(true, func(n int) any { return n == 1 })},
	"count":  {each: boolean, gives: number, takesBareItems: true, conclude: counting(true, func(n int) any { return n })},
	"sum":    {each: number, gives: number, takesBareItems: true, conclude: sum},
	"filter": {each: boolean, gives: array, conclude: filter},
	"map":    {gives: array, conclude: func(_, results []any) (any, error) { return results, nil }},
}

func functionNames() string {
	names := slices.Concat(slices.Sorted(maps.Keys(listFunctions)), slices.Sorted(maps.Keys(plainFunctions)))
	return strings.Join(names, ", ")
}

func ofOne[A, R any](takes, gives kind, f func(A) R) function {
	return function{takes: []kind{takes}, gives: gives, call: func(a []any) (any, error) { return f(a[0].(A)), nil }}
}

func ofTwoTexts[R any](gives kind, f func(a, b string) R) function {
	return function{takes: []kind{text, text}, gives: gives, call: func(a []any) (any, error) { return f(a[0].(string), a[1].(string)), nil }}
}

func (f function) withDefault(last any) function {
	f.defaults = []any{last}
	return f
}

func (f function) taking(moreSteps func(arguments []any) int) function {
	f.moreSteps = moreSteps
	return f
}

func (f function) steps(arguments []any) int {
	if f.moreSteps == nil {
		return stepsToRead(arguments...)
	}
	return stepsToRead(arguments...) + f.moreSteps(arguments)
}

func length(a []any) (any, error) {
	switch operand := a[0].(type) {
	case string:
		return utf8.RuneCountInString(operand), nil
	case map[string]any:
		return len(operand), nil
	}
	items, err := only[[]any](a[0])
	return len(items), err
}

// keys and values are in the keys' order, so that a call is always ruled on alike.
func keys(members map[string]any) keyList {
	return keyList{names: listOf(slices.Sorted(maps.Keys(members))), of: members}
}

func values(members map[string]any) []any {
	list := keys(members).names
	for i, key := range list {
		list[i] = members[key.(string)]
	}
	return list
}

func absolute(n any) any {
	if floatOf(n) < 0 {
		return opposite(n)
	}
	return n
}

func split(a []any) (any, error) {
	most, isWhole := a[2].(int)
	if !isWhole {
		return nil, errors.New("split() takes a whole number")
	}
	return listOf(strings.SplitN(a[0].(string), a[1].(string), most)), nil
}

func listOf(texts []string) []any {
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items
}

// counting concludes from how many results are the wanted one.
func counting(wanted bool, conclusion func(n int) any) func(items, results []any) (any, error) {
	return func(_, results []any) (any, error) {
		n := 0
		for _, result := range results {
			if result == wanted {
				n++
			}
		}
		return conclusion(n), nil
	}
}

func filter(items, results []any) (any, error) {
	var kept []any
	for i, result := range results {
		if result.(bool) {
			kept = append(kept, items[i])
		}
	}
	return kept, nil
}

func sum(_, results []any) (any, error) {
	var total any = 0
	for _, result := range results {
		next, err := add(total, result)
		if err != nil {
			return nil, err
		}
		total = next
	}
	return total, nil
}
