package gate

import (
	"strconv"

	"sayso/app/condition"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render/jsontree"
)

const argumentsPointer = "/arguments"

// ParseArguments reads a call's arguments, and refuses any that the rules and the tool could read differently.
func ParseArguments(raw wire.JSON) (*jsontree.Value, error) {
	arguments, err := parseObject(argumentsPointer, raw)
	if err != nil {
		return nil, err
	}
	if arguments == nil {
		return jsontree.NewObject(), nil
	}
	if pointer, twin := findTwin(arguments); pointer != "" {
		return nil, fault.At(fault.InvalidRequest, argumentsPointer+pointer, "This key differs only in case from %q, and some tools would take them for one. Give it once.", twin)
	}
	return arguments, nil
}

// parseObject returns nil for a value that is absent or null.
func parseObject(pointer string, raw wire.JSON) (*jsontree.Value, error) {
	if len(raw) == 0 || raw.Kind() == 'n' {
		return nil, nil
	}
	value, malformed := new(jsontree.Budget).Parse(raw)
	if malformed != nil {
		return nil, fault.At(fault.InvalidRequest, pointer+malformed.Pointer, "%s", malformed.Detail)
	}
	if !value.Is(jsontree.Object) {
		return nil, fault.At(fault.InvalidRequest, pointer, "This must be an object.")
	}
	return value, nil
}

// findTwin returns the pointer to a key that differs only in case from an earlier one of its object, and that one.
func findTwin(v *jsontree.Value) (pointer, twin string) {
	for i, item := range v.List() {
		if pointer, twin := findTwin(item); pointer != "" {
			return "/" + strconv.Itoa(i) + pointer, twin
		}
	}
	seen := map[string]string{}
	for _, m := range v.Members() {
		if twin, taken := seen[condition.FoldCase(m.Key)]; taken {
			return jsontree.Pointer("", m.Key), twin
		}
		seen[condition.FoldCase(m.Key)] = m.Key
		if pointer, twin := findTwin(m.Value); pointer != "" {
			return jsontree.Pointer("", m.Key) + pointer, twin
		}
	}
	return "", ""
}
