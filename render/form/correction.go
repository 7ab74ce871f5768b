package form

import (
	"maps"
	"slices"
	"strconv"

	"sayso/render/jsontree"
)

// Correction says that an Env's Prefill is the person's own earlier answer, whose files are among its Uploads.
type Correction struct {
	// Editable has pointers to what may change. Without any, all may.
	Editable []string
}

// Fit returns as much of a value as the form can show, or nil. The value may have been made for another schema.
func (f *Form) Fit(env Env, value *jsontree.Value) *jsontree.Value {
	misfits := map[*jsontree.Value]bool{}
	f.exclusive(func() {
		b := &binder{Env: env, exact: true}
		for n := range f.bind(b, value).all() {
			if n.field == nil || n.start == nil {
				continue
			}
			if !b.shows(n) {
				misfits[n.start] = true
			}
			for _, key := range n.strays {
				if !n.undecided || !n.field.mayDescribe(key) {
					misfits[n.start.Get(key)] = true
				}
			}
		}
	})
	return without(value, misfits)
}

// shows reports whether a node can hold its start value. An upload's id means something only in a file field.
func (b *binder) shows(n *Node) bool {
	_, isUpload := b.Uploads[n.start.Str()]
	switch {
	case n.choice:
		return b.misfit(n) == ""
	case n.Kind == File && !n.field.inline() && !isBlank(n.start):
		return isUpload
	}
	return !isUpload && b.misfit(n) == ""
}

// without copies a value, but for some of its parts.
func without(v *jsontree.Value, parts map[*jsontree.Value]bool) *jsontree.Value {
	switch {
	case parts[v]:
		return nil
	case v.Is(jsontree.Object):
		object := jsontree.NewObject()
		for _, m := range v.Members() {
			if !parts[m.Value] {
				object.Set(m.Key, without(m.Value, parts))
			}
		}
		return object
	case v.Is(jsontree.Array):
		array := jsontree.NewArray()
		for _, item := range v.Items {
			if !parts[item] {
				array.Items = append(array.Items, without(item, parts))
			}
		}
		return array
	}
	return v
}

// Merge is Overlay at every depth, so that a value for one member of an object leaves the others as they are.
func Merge(base, over *jsontree.Value) *jsontree.Value {
	merged := Overlay(base, over)
	if base.Is(jsontree.Object) {
		for _, m := range over.Members() {
			merged.Set(m.Key, Merge(base.Get(m.Key), m.Value))
		}
	}
	return merged
}

// Differences lists where a corrected answer differs from the earlier one. From is nil where something was added.
func Differences(earlier, answer *jsontree.Value) []Change { return differencesAt("", earlier, answer) }

func differencesAt(pointer string, from, to *jsontree.Value) (changes []Change) {
	switch {
	case from.Is(jsontree.Object) && to.Is(jsontree.Object):
		for _, m := range Overlay(from, to).Members() {
			changes = append(changes, differencesAt(jsontree.Pointer(pointer, m.Key), from.Get(m.Key), to.Get(m.Key))...)
		}
	case from.Is(jsontree.Array) && to.Is(jsontree.Array) && len(from.Items) == len(to.Items):
		for i, item := range from.Items {
			changes = append(changes, differencesAt(pointer+"/"+strconv.Itoa(i), item, to.Items[i])...)
		}
	case !from.Equal(to):
		changes = []Change{{pointer, from, to}}
	}
	return changes
}

// Unreachable returns those of some pointers that lead to nothing which a person could change in env.Prefill, and the
// pointers that do. A field that other answers would bring up counts.
func (f *Form) Unreachable(env Env, pointers []string) (unreachable, known []string) {
	fields := map[string]bool{}
	f.exclusive(func() {
		b := &binder{Env: env, exact: true}
		root := f.bind(b, env.Prefill)
		root.setPointers("")
		unreachable = slices.DeleteFunc(slices.Clone(pointers), root.reaches)
		for n := range root.all() {
			if n.pointer != "" && n.isChangeable() {
				fields[n.pointer] = true
			}
		}
	})
	return unreachable, slices.Sorted(maps.Keys(fields))
}

func (n *Node) isChangeable() bool { return n.field != nil && !n.ReadOnly && n.Kind != Absent }

// reaches reports whether a pointer leads to a field at or below n.
func (n *Node) reaches(pointer string) bool {
	var nearest *Node
	for below := range n.all() {
		if below.isChangeable() && jsontree.Within(pointer, below.pointer) && (nearest == nil || len(below.pointer) >= len(nearest.pointer)) {
			nearest = below
		}
	}
	if nearest == nil {
		return false
	}
	if nearest.pointer == pointer {
		return true
	}
	key, _ := firstToken(pointer[len(nearest.pointer):])
	drawn := nearest.child(key)
	return nearest.field.mayDescribe(key) && (drawn == nil || drawn.Kind == Absent && !drawn.base.readOnly)
}
