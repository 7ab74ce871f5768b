package form

import (
	"cmp"
	"fmt"
	"strings"
)

// Outline describes the sheet as indented text, a line for each field.
func (s *Sheet) Outline() string {
	const longest = 6000
	var out strings.Builder
	var write func(n *Node, indent string)
	write = func(n *Node, indent string) {
		if n.Kind == Absent || out.Len() > longest {
			return
		}
		if n.Widget != Bare {
			fmt.Fprintf(&out, "%s- %s (%s)\n", indent, n.Label, strings.Join(n.traits(), ", "))
			indent += "  "
		}
		for _, c := range n.Children {
			write(c, indent)
		}
	}
	write(s.Root, "")
	if out.Len() > longest {
		out.WriteString("… and more\n")
	}
	return out.String()
}

func (n *Node) traits() []string {
	kind := [...]string{Input: n.Input().Type, Many: "checkboxes", Fixed: "fixed", Group: "group", List: "list"}[n.Kind]
	if n.Kind == Input && n.field.syntax == numberText {
		kind = "number"
	}
	traits := []string{cmp.Or(string(n.Widget), kind)}
	switch {
	case n.ReadOnly:
		traits = append(traits, "read-only")
	case n.Optional:
		traits = append(traits, "optional")
	case n.needed && n.Kind != Fixed:
		traits = append(traits, "required")
	}
	if n.Reshapes {
		traits = append(traits, "changes which fields follow")
	}
	const most = 8
	var options []string
	for i, o := range n.Options {
		if o.Chosen {
			traits = append(traits, fmt.Sprintf("starts as %q", o.Label))
		}
		if i < most && n.Widget != Checkbox {
			options = append(options, strings.TrimSpace(o.Heading+" "+o.Label))
		} else if i == most {
			options = append(options, "…")
		}
	}
	if options != nil {
		return append(traits, strings.Join(options, " | "))
	}
	if n.Text != "" {
		traits = append(traits, fmt.Sprintf("starts as %.60q", n.Text))
	}
	return traits
}
