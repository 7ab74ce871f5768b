package form

import "strconv"

// SectionSpec groups top-level fields under a heading.
type SectionSpec struct {
	Title, Description string
	Fields             []string
}

// inSections groups and orders the top-level nodes. Those in no section follow,
// but for fields that a fork brought up, which stay with the field before them.
func inSections(nodes []*Node, specs []SectionSpec) []*Node {
	listed := map[string]bool{}
	for _, spec := range specs {
		for _, key := range spec.Fields {
			listed[key] = true
		}
	}
	var sections []*Node
	if len(nodes) > 0 && nodes[0].asks != nil { // all else depends on it
		sections, nodes = []*Node{nodes[0]}, nodes[1:]
	}
	runs := map[string][]*Node{}
	var rest []*Node
	var leader *Node
	for _, n := range nodes {
		switch {
		case n.role == asMember && listed[n.key]:
			leader, runs[n.key] = n, []*Node{n}
		case n.dependent && leader != nil:
			runs[leader.key] = append(runs[leader.key], n)
		default:
			leader, rest = nil, append(rest, n)
		}
	}
	for i, spec := range specs {
		section := &Node{Kind: Group, Widget: Section, ID: "section-" + strconv.Itoa(i+1), Label: spec.Title, Hint: spec.Description}
		for _, key := range spec.Fields {
			section.Children = append(section.Children, runs[key]...)
		}
		if len(section.Children) > 0 {
			sections = append(sections, section)
		}
	}
	return append(sections, rest...)
}
