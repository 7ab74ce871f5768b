package wire

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// structFields are the JSON names of a struct's fields, and where each one is.
type structFields struct {
	names   []string
	indexes [][]int
}

var fieldsByType sync.Map // of reflect.Type to structFields, since every body that is decoded asks

// fieldsOf returns lists that all callers share.
func fieldsOf(t reflect.Type) (names []string, fields [][]int) {
	known, _ := fieldsByType.Load(t)
	if f, ok := known.(structFields); ok {
		return f.names, f.indexes
	}
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			names, fields = append(names, name), append(fields, f.Index)
		}
	}
	fieldsByType.Store(t, structFields{slices.Clip(names), slices.Clip(fields)})
	return names, fields
}
