package form

import (
	"slices"
	"strings"

	"sayso/render/jsontree"
)

// TextOf returns what a reviewed sheet shows for a question at a pointer, with a line for each row or choice.
// It leaves out the question's members, which can be asked for by themselves.
func (s *Sheet) TextOf(q *Question, pointer string) string {
	for n := range s.Root.all() {
		if pick := n.pickFor(pointer); pick != nil {
			return pick.Text
		}
		if n.pointer != pointer {
			continue
		}
		text := strings.Join(n.linesWithout(q), "\n")
		if text != "" && slices.Contains(q.OtherLabels, n.Label) { // their branch asked it in other words than its column has
			return n.Label + ": " + text
		}
		return text
	}
	return ""
}

// pickFor returns the choice of a branch that has filled in the object's tag at a pointer, or nil. The tag itself is not drawn.
func (n *Node) pickFor(pointer string) *Node {
	for _, child := range n.Children {
		if child.asks != nil && child.asks.tag != "" && jsontree.Pointer(n.pointer, child.asks.tag) == pointer {
			return child
		}
	}
	return nil
}

func (n *Node) linesWithout(q *Question) (lines []string) {
	if len(n.Children) == 0 {
		return []string{n.Text}
	}
	for _, child := range n.Children {
		switch {
		case child.role == asMember && q.Member(child.key) != nil:
		case child.role == asWhole, child.role == helper:
			lines = append(lines, child.linesWithout(q)...)
		case child.role == asMember:
			lines = append(lines, child.Label+": "+child.plainText())
		default:
			lines = append(lines, child.plainText())
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}
