package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/wire"
)

func (p *program) stats() *cobra.Command {
	cmd := &cobra.Command{
		Use: "stats", Short: "Show how agents use the MCP tools, and their feedback", Args: needs,
		Long:    "Show how agents use the MCP tools, and their feedback. Only counts are kept, and nothing leaves this machine.",
		Example: "  sayso stats\n  sayso stats --since 7d --json",
	}
	since, asJSON := cmd.Flags().String("since", "30d", "how far back to count, as a `duration`"), jsonFlag(cmd)
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, _ []string) error {
		period, err := wire.ParseDuration(*since)
		if err != nil {
			return fmt.Errorf("--since: %w", err)
		}
		stats, err := a.Usage.Stats(ctx, p.admin(), wire.StatsInput{Period: period})
		if err != nil {
			return err
		}
		if len(stats.Tools) == 0 && !*asJSON {
			return p.print("No agent has called a tool since %s.", stats.Since.Format(time.DateOnly))
		}
		return p.printList(*asJSON, stats, "", statsRows(stats))
	})
	return cmd
}

func statsRows(stats wire.Stats) [][]string {
	rows := [][]string{{"CLIENT", "TOOL", "CALLS", "MEAN BYTES", "MOST BYTES", "ERRORS"}}
	for _, t := range stats.Tools {
		var errors []string
		for _, e := range t.Errors {
			errors = append(errors, fmt.Sprintf("%s %d", e.Code, e.Count))
		}
		rows = append(rows, []string{t.Client, t.Tool, strconv.Itoa(t.Calls), strconv.Itoa(t.MeanBytes), strconv.Itoa(t.MaxBytes), strings.Join(errors, ", ")})
	}
	rows = append(rows, nil, []string{"CLIENT", "CALLS", "FINISHED REQUESTS", "CALLS FOR EACH"})
	for _, c := range stats.Clients {
		rows = append(rows, []string{c.Client, strconv.Itoa(c.Calls), strconv.Itoa(c.Finished), fmt.Sprint(c.CallsPerRequest)})
	}
	if len(stats.Feedback) > 0 {
		rows = append(rows, nil, []string{"WHEN", "KEY", "CLIENT", "TOOL", "FEEDBACK"})
	}
	for _, f := range stats.Feedback {
		rows = append(rows, []string{when(f.At), f.Key, f.Client, f.Tool, f.Message})
	}
	return rows
}
