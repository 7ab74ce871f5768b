package form

import (
	"maps"
	"slices"
	"strings"
)

// hiddenInputs returns the posted inputs that the page no longer has.
func (b *binder) hiddenInputs(root *Node) []Hidden {
	drawn := map[string]bool{}
	for n := range root.all() {
		drawn[n.Name] = true
		if n.Confirm != nil {
			drawn[n.Confirm.Name] = true
		}
		for _, h := range n.Hidden {
			drawn[h.Name] = true
		}
		for _, o := range n.Options {
			if n.Kind == Ranked {
				drawn[n.Name+"--"+o.Value] = true
			}
		}
	}
	var parked []Hidden
	for _, name := range slices.Sorted(maps.Keys(b.post)) {
		if drawn[name] || name == rootID || !isFieldInput(name) || b.removed(name) {
			continue
		}
		for _, value := range b.post[name] {
			parked = append(parked, Hidden{name, value})
		}
	}
	return parked
}

// isFieldInput tells the inputs of the fields from the page's own.
func isFieldInput(name string) bool {
	return name == rootID || strings.HasPrefix(name, rootID+"_") || strings.HasPrefix(name, rootID+"-")
}

// removed reports whether an input was in what the pressed button took away.
func (b *binder) removed(name string) bool {
	rest, inside := strings.CutPrefix(name, b.target)
	return (b.verb == "remove" || b.verb == "close" || b.verb == "detach") && inside && (rest == "" || rest[0] == '_' || rest[0] == '-')
}
