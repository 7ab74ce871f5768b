package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/wire"
)

func (p *program) reports() *cobra.Command {
	cmd := &cobra.Command{Use: "reports", Short: "List people's reports of abuse, the newest first", Example: "  sayso reports", Args: needs}
	var in wire.PageInput
	in.Limit = pageFlags(cmd, &in.Cursor)
	asJSON := jsonFlag(cmd)
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, _ []string) error {
		list, err := a.Operator.Reports(ctx, p.admin(), in)
		if err != nil {
			return err
		}
		rows := [][]string{{"WHEN", "REQUEST", "KEY", "TITLE", "REASON", "COMMENT"}}
		for _, r := range list.Reports {
			rows = append(rows, []string{when(r.At), r.RequestID, r.Key, fmt.Sprintf("%.40s", r.Title), r.Reason, r.Comment})
		}
		return p.printList(*asJSON, list, list.Cursor, rows)
	})
	cmd.AddCommand(p.reportsShow(), p.reportsErase())
	return cmd
}

func (p *program) reportsShow() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show ID", Short: "Print a request's reports as JSON, with what it said then", Example: "  sayso reports show req_…", Args: needs,
	}
	var in wire.PageInput
	in.Limit = pageFlags(cmd, &in.Cursor)
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, args []string) error {
		reported, err := a.Operator.ReportsOf(ctx, p.admin(), args[0], in)
		if err != nil {
			return err
		}
		return p.printJSON(reported)
	})
	return cmd
}

func (p *program) reportsErase() *cobra.Command {
	cmd := &cobra.Command{
		Use: "erase ID", Short: "Delete the words and copies that a request's reports keep", Example: "  sayso reports erase req_… --yes", Args: needs,
	}
	yes := yesFlag(cmd)
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, args []string) error {
		if !*yes {
			if err := p.confirm(fmt.Sprintf("Delete for good what people wrote in reporting %s, and the copies of it?", args[0])); err != nil {
				return err
			}
		}
		erased, err := a.Operator.EraseReports(ctx, p.admin(), args[0])
		if err != nil {
			return err
		}
		return p.print("Reports emptied: %d. Their times and reasons stay.", erased)
	})
	return cmd
}
