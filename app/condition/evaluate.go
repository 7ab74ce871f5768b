package condition

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// evaluation is that of one condition for one call.
type evaluation struct {
	facts Facts
	// variables has the innermost last.
	variables []namedValue
	steps     int
}

type namedValue struct {
	name  string
	value any
}

func (e *evaluation) value(n *node) (any, error) {
	if err := e.spend(1); err != nil {
		return nil, err
	}
	switch n.form {
	case literal:
		return n.value, nil
	case fact:
		return e.facts[n.name], nil
	case variable:
		return e.variable(n.name), nil
	case arrayLiteral:
		return e.values(n.operands)
	case objectLiteral:
		return e.object(n)
	case pathStep:
		return e.step(n)
	case application:
		return e.apply(n)
	case iteration:
		return e.iterate(n)
	case choice:
		return e.choose(n)
	case junction:
		return e.join(n)
	case fallback:
		return e.fallBack(n)
	default:
		return e.bind(n)
	}
}

func (e *evaluation) values(nodes []*node) ([]any, error) {
	values := make([]any, len(nodes))
	for i, n := range nodes {
		value, err := e.value(n)
		if err != nil {
			return nil, err
		}
		values[i] = value
	}
	return values, nil
}

func (e *evaluation) valueOfKind(n *node, wanted kind) (any, error) {
	value, err := e.value(n)
	if err != nil {
		return nil, err
	}
	return value, wanted.check(value)
}

func (e *evaluation) variable(name string) any {
	for _, v := range slices.Backward(e.variables) {
		if v.name == name {
			return v.value
		}
	}
	return nil // the parser lets no other name pass
}

func (e *evaluation) with(n *node, variables ...namedValue) (any, error) {
	outer := len(e.variables)
	e.variables = append(e.variables, variables...)
	value, err := e.value(n)
	e.variables = e.variables[:outer]
	return value, err
}

func (e *evaluation) bind(n *node) (any, error) {
	value, err := e.value(n.operands[0])
	if err != nil {
		return nil, err
	}
	return e.with(n.operands[1], namedValue{n.name, value})
}

func (e *evaluation) object(n *node) (any, error) {
	values, err := e.values(n.operands)
	if err != nil {
		return nil, err
	}
	if err := e.spend(stepsToRead(values)); err != nil {
		return nil, err
	}
	members := map[string]any{}
	for pair := range slices.Chunk(values, 2) {
		key, err := only[string](pair[0])
		if err != nil {
			return nil, err
		}
		if _, taken := members[key]; !taken {
			members[key] = pair[1]
		}
	}
	return members, nil
}

func (e *evaluation) step(n *node) (any, error) {
	values, err := e.values(n.operands)
	if err != nil {
		return nil, err
	}
	container, name := values[0], values[1]
	find := member
	if n.optional {
		find = optionalMember
	}
	value, failure := find(container, name)
	steps := stepsToRead(name)
	if value == nil && kindOf(container) == object { // it may have been looked for in another case too
		steps += stepsToRead(container)
	}
	if err := e.spend(steps); err != nil {
		return nil, err
	}
	if errors.Is(failure, errMissing) || errors.Is(failure, errOtherCase) {
		return nil, fmt.Errorf("%s %w", describe(n.operands[1]), failure)
	}
	return value, failure
}

func (e *evaluation) apply(n *node) (any, error) {
	arguments, err := e.values(n.operands)
	if err != nil {
		return nil, err
	}
	for i, argument := range arguments {
		if err := n.function.takes[i].check(argument); err != nil {
			return nil, err
		}
	}
	if err := e.spend(n.function.steps(arguments)); err != nil {
		return nil, err
	}
	result, err := n.function.call(arguments)
	if err != nil {
		return nil, err
	}
	items, _ := unwrapped(result).([]any)
	return result, e.spend(len(items))
}

func (e *evaluation) iterate(n *node) (any, error) {
	list, err := e.valueOfKind(n.operands[0], array)
	if err != nil {
		return nil, err
	}
	items := unwrapped(list).([]any)
	f := n.overItems
	canBeSettled := f.settledBy != nil
	var results []any
	var failure error
	for i, item := range items {
		result, err := e.with(n.operands[1], namedValue{indexName, i}, namedValue{itemName, item})
		if err == nil {
			err = f.each.check(result)
		}
		if err != nil && (!canBeSettled || errors.Is(err, errTooMuchWork)) {
			return nil, err
		}
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		results = append(results, result)
		if canBeSettled && result == f.settledBy {
			return f.conclude(items, results)
		}
	}
	if failure != nil {
		return nil, failure
	}
	return f.conclude(items, results)
}

// join passes over a side that fails if the other settles the result, so that a deny rule still matches.
func (e *evaluation) join(n *node) (any, error) {
	var failure error
	for _, side := range n.operands {
		result, err := e.valueOfKind(side, boolean)
		if err == nil && result == n.settledBy {
			return result, nil
		}
		failure = cmp.Or(failure, err)
	}
	if failure != nil {
		return nil, failure
	}
	return !n.settledBy, nil
}

func (e *evaluation) choose(n *node) (any, error) {
	test, err := e.valueOfKind(n.operands[0], boolean)
	if err != nil {
		return nil, err
	}
	if test.(bool) {
		return e.value(n.operands[1])
	}
	return e.value(n.operands[2])
}

func (e *evaluation) fallBack(n *node) (any, error) {
	value, err := e.value(n.operands[0])
	if err != nil || value != nil {
		return value, err
	}
	return e.value(n.operands[1])
}
