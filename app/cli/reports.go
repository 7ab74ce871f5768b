package cli

import (
	"context"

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
		rows := [][]string{{"WHEN", "REQUEST", "KEY", "REASON", "COMMENT"}}
		for _, r := range list.Reports {
			rows = append(rows, []string{when(r.At), r.RequestID, r.Key, r.Reason, r.Comment})
		}
		return p.printList(*asJSON, list, list.Cursor, rows)
	})
	return cmd
}
