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
	labels := map[string]string{s.Root.ID: s.Root.Label}
	var visit func(n *Node, around []string)
	visit = func(n *Node, around []string) {
		repeats := n.role == helper && len(around) > 0 && around[len(around)-1] == n.Label // a question has the label of the group that it leads
		if n.Label != "" && !repeats {
			around = append(slices.Clip(around), n.Label)
		}
		if n.Error != "" {
			labels[n.ID] = strings.Join(around, " › ")
		}
		for _, child := range n.Children {
			visit(child, around)
		}
	}
	for _, n := range s.Root.Children {
		visit(n, nil)
	}
	for i, fault := range s.Faults {
		s.Faults[i].Label = labels[fault.ID]
	}
}
