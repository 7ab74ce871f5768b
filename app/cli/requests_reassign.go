package cli

import (
	"context"
	"errors"

	"sayso/app"

	"github.com/spf13/cobra"
)

func (p *program) requestsReassign() *cobra.Command {
	cmd := &cobra.Command{
		Use: "reassign ID FROM TO", Short: "Give a silent approver's seat to someone else", Args: needs,
		Long: "Give the seat of an approver who has not decided to someone else, who is invited in the same turn.\n" +
			"FROM is an address or a recipient id. The key's policy must allow TO. The receipt and the audit log have both.",
		Example: "  sayso requests reassign req_… kim@example.com 'Max Roth <max@example.com>'",
	}
	asJSON := jsonFlag(cmd)
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flag("url").Changed {
			return errors.New("--url: only an admin can give a seat to someone else, and an API key is none; run this on the server, or use the dashboard")
		}
		return nil
	}
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, args []string) error {
		holder, err := a.Ask.Reassign(ctx, p.admin(), args[0], args[1], args[2])
		if err != nil {
			return err
		}
		if *asJSON {
			return p.printJSON(holder)
		}
		return p.print("%s has the seat now. Their invitation: %s.", harmless(who(holder.Name, holder.Email, holder.RecipientID)), holder.EmailStatus)
	})
	return cmd
}
