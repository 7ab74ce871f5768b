package wire

import (
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sayso/app/fault"
)

// unknown reports a field that an object does not have. Most often it is a right one at the wrong depth.
func (d *decoder) unknown(pointer, name string, value JSON, object reflect.Type) {
	names, fields := fieldsOf(object)
	for i, parent := range names {
		if slices.Contains(namesIn(object.FieldByIndex(fields[i]).Type), name) {
			d.faults.AddMisplaced(pointer, name, parent+"."+name)
			return
		}
	}
	var members map[string]JSON
	if json.Unmarshal(value, &members) == nil {
		if i := slices.IndexFunc(names, func(known string) bool { return members[known] != nil }); i >= 0 && !isNear(name, names) {
			d.faults.AddMisplaced(pointer, name, names[i])
			return
		}
	}
	d.faults.AddUnknown(pointer, name, names)
}

func isNear(name string, known []string) bool {
	_, edits := fault.Nearest(name, known)
	return edits <= len(name)/3
}

// namesIn returns the fields of a struct, or of one that is pointed to.
func namesIn(t reflect.Type) (names []string) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Struct {
		names, _ = fieldsOf(t)
	}
	return names
}

// notObject says what a struct's JSON looks like.
func (d *decoder) notObject(pointer string, object reflect.Type) {
	if names := namesIn(object); pointer != "" && len(names) > 0 {
		d.faults.Add(pointer, "This must be an object. Its fields are %s.", strings.Join(names, ", "))
		return
	}
	d.faults.Add(pointer, "This must be an object.")
}
