package ask

import (
	"fmt"
	"strconv"
	"strings"

	"sayso/render"
	"sayso/render/jsontree"
)

// How many characters an outline gives to an approval's reason, to one of its details and to all of them. The form's fields follow.
const (
	outlinedReason  = 1000
	outlinedDetail  = 200
	outlinedDetails = 2000
)

// approvalOutline describes what an approval's page has above its form.
func approvalOutline(c *candidate) string {
	outline := stagesOutline(c)
	if c.content.Reason != "" {
		outline += "Reason: " + strings.ReplaceAll(abridge(render.Revealed(c.content.Reason), outlinedReason), "\n", "\n  ") + "\n"
	}
	if c.content.Details != "" {
		var details strings.Builder
		outlineDetail(&details, "", "Details", jsontree.Stored(c.content.Details))
		outline += abridge(strings.TrimSuffix(details.String(), "\n"), outlinedDetails) + "\n"
	}
	return outline
}

// stagesOutline says how many must approve, and in which order.
func stagesOutline(c *candidate) string {
	var stages []string
	for i, count := range c.stages {
		stage := fmt.Sprintf("%d of %d must approve", c.policies[i].Needs(count.counted), count.counted)
		if count.standIns > 0 {
			stage += fmt.Sprintf(" (stand-ins: %d)", count.standIns)
		}
		if len(c.stages) > 1 {
			stage = fmt.Sprintf("in stage %d, %s", i+1, stage)
		}
		stages = append(stages, stage)
	}
	return "Approve or decline: " + strings.Join(stages, "; then ") + ".\n"
}

// outlineDetail writes a line for each row of the page's table. Values are JSON, so that 120 and "120" differ and each keeps to its line.
func outlineDetail(out *strings.Builder, indent, label string, v *jsontree.Value) {
	if len(v.Members())+len(v.List()) == 0 {
		fmt.Fprintf(out, "%s%s: %s\n", indent, label, abridge(render.PlainJSON(v), outlinedDetail))
		return
	}
	fmt.Fprintf(out, "%s%s:\n", indent, label)
	for _, m := range v.Members() {
		outlineDetail(out, indent+"  ", render.Revealed(strings.Join(strings.Fields(m.Key), " ")), m.Value)
	}
	for i, item := range v.List() {
		outlineDetail(out, indent+"  ", strconv.Itoa(i+1), item)
	}
}

// abridge ends a text that has more than so many characters with a mark.
func abridge(text string, most int) string {
	if start := fmt.Sprintf("%.*s", most, text); start != text {
		return start + "… and more"
	}
	return text
}
