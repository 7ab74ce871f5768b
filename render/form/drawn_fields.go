package form

import (
	"maps"
	"slices"
	"strings"

	"sayso/render/schema"
)

// seenSuffix ends the name of the input that lists the children that have been drawn.
const seenSuffix = "--seen"

// drawnFields is what earlier rounds and earlier pages know of a field with forks.
type drawnFields struct {
	name  string
	bound map[binding]*Node
	// The tokens of the children that have ever been drawn, or nil if the page did
	// not say. A default fills only the first drawing, and an unticked box posts nothing.
	seen map[string]bool
}

// binding is all that a member's node depends on.
type binding struct {
	key, set string
	required bool
}

func (b *binder) readDrawnFields(p position) *drawnFields {
	h := &drawnFields{name: p.id + seenSuffix, bound: map[binding]*Node{}}
	if b.post.Has(h.name) && !p.fresh {
		h.seen = map[string]bool{}
		for token := range strings.FieldsSeq(b.post.Get(h.name)) {
			h.seen[token] = true
		}
	}
	return h
}

// isNew reports whether the last page is known not to have had this node.
func (h *drawnFields) isNew(id string) bool { return h.seen != nil && !h.seen[schema.Token(id)] }

// record lists the drawn fields on the page, with the children that n has now.
func (h *drawnFields) record(n *Node) {
	seen := slices.Collect(maps.Keys(h.seen))
	for _, c := range n.Children {
		if c.Kind != Absent && (c.role == asMember || c.role == asWhole) {
			seen = append(seen, schema.Token(c.ID))
		}
	}
	slices.Sort(seen)
	n.Hidden = append(n.Hidden, Hidden{h.name, strings.Join(slices.Compact(seen), " ")})
}
