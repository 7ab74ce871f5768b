package form

import (
	"slices"
	"strings"
)

// labelFaults names each fault after its field and the sections, groups and rows around it,
// as in "Expenses › Expense 2 › Amount". Away from the field, "Amount" says too little.
func (s *Sheet) labelFaults() {
	if len(s.Faults) == 0 {
		return
	}
	labels := s.Root.fullLabels(func(n *Node) bool { return n.Error != "" })
	for i, fault := range s.Faults {
		s.Faults[i].Label = labels[fault.ID]
	}
}

// fullLabels returns those names, by their ids, for the root n and the wanted nodes below it.
func (n *Node) fullLabels(wanted func(*Node) bool) map[string]string {
	labels := map[string]string{n.ID: n.Label}
	var visit func(n *Node, around []string)
	visit = func(n *Node, around []string) {
		repeats := n.role == helper && len(around) > 0 && around[len(around)-1] == n.Label // a question has the label of the group that it leads
		if n.Label != "" && !repeats {
			around = append(slices.Clip(around), n.Label)
		}
		if wanted(n) {
			labels[n.ID] = strings.Join(around, " › ")
		}
		for _, child := range n.Children {
			visit(child, around)
		}
	}
	for _, child := range n.Children {
		visit(child, nil)
	}
	return labels
}
