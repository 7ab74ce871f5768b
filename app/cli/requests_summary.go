package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"sayso/app/wire"
)

func (p *program) showSummary(ctx context.Context, b backend, id string, asJSON bool) error {
	status, err := briefStatus(ctx, b, id, false)
	if err != nil {
		return err
	}
	if err := b.NoteReading(ctx, id); err != nil {
		return err
	}
	if asJSON {
		return p.printJSON(status)
	}
	people, err := statusOfPeople(ctx, b, id)
	if err != nil {
		return err
	}
	rows := overviewRows(status)
	if len(people.Pending) > 0 && !status.Ended() {
		rows = append(rows, []string{"Links still out", deliveriesOf(people.Pending).String()})
	}
	if err := p.printTable(append(rows, summaryRows(status.Summary)...)...); err != nil {
		return err
	}
	for _, warning := range status.Warnings {
		p.tell("Warning: %s", harmless(warning))
	}
	return nil
}

// summaryRows has a row for each field, and none if there is no summary.
func summaryRows(summary wire.Summary) [][]string {
	if len(summary) == 0 {
		return nil
	}
	rows := [][]string{nil, {"FIELD", "ANSWERED", "TALLY"}}
	for _, tally := range summary {
		rows = append(rows, []string{tally.Pointer, strconv.Itoa(tally.Answered), shownTally(tally)})
	}
	return rows
}

func shownTally(tally wire.Tally) string {
	var parts []string
	for _, c := range tally.Counts {
		parts = append(parts, fmt.Sprintf("%s: %d", c.Value, c.Count))
	}
	if tally.Other > 0 {
		parts = append(parts, fmt.Sprintf("other: %d", tally.Other))
	}
	if tally.Mean != nil {
		parts = append(parts, fmt.Sprintf("min %s, mean %s, max %s", tally.Min, tally.Mean, tally.Max))
	}
	return strings.Join(parts, ", ")
}
