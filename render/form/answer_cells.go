package form

import (
	"slices"
	"strings"
)

// TextOf returns what a reviewed sheet shows for a question at a pointer, with a line for each row or choice.
// It leaves out the question's members, which can be asked for by themselves.
func (s *Sheet) TextOf(q *Question, pointer string) string {
	for n := range s.Root.all() {
		if n.pointer == pointer {
			return strings.Join(n.linesWithout(q), "\n")
		}
	}
	return ""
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
