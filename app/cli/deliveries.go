package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/wire"
)

func (p *program) deliveries() *cobra.Command {
	return group("deliveries", "See webhooks and mails, and send them again", p.deliveriesList(), p.deliveriesRetry())
}

func (p *program) deliveriesList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List deliveries, the newest first", Example: "  sayso deliveries list --state failed", Args: needs}
	var in wire.DeliveriesInput
	cmd.Flags().StringVar(&in.RequestID, "request", "", "only those of the request with this `id`")
	cmd.Flags().StringVar((*string)(&in.Kind), "kind", "", "only webhook or mail")
	cmd.Flags().StringVar((*string)(&in.State), "state", "", "only those that are queued, retrying, delivered, failed or skipped")
	in.Limit = pageFlags(cmd, &in.Cursor)
	asJSON := jsonFlag(cmd)
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, _ []string) error {
		list, err := a.Notify.Deliveries(ctx, p.admin(), in)
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "REQUEST", "TYPE", "STATE", "ATTEMPTS", "NEXT", "DETAIL"}}
		for _, d := range list.Deliveries {
			rows = append(rows, []string{d.ID, d.RequestID, string(d.Type), string(d.State), strconv.Itoa(len(d.Attempts)), when(d.NextAttemptAt), d.Detail})
		}
		return p.printList(*asJSON, list, list.Cursor, rows)
	})
	return cmd
}

func (p *program) deliveriesRetry() *cobra.Command {
	return &cobra.Command{
		Use: "retry ID", Short: "Send a delivery again, under the same id", Example: "  sayso deliveries retry evt_…", Args: needs,
		RunE: p.onData(func(ctx context.Context, a *app.App, args []string) error {
			delivery, err := a.Notify.Retry(ctx, p.admin(), wire.RetryInput{ID: args[0]})
			if err != nil {
				return err
			}
			return p.print("%s is %s.", delivery.ID, delivery.State)
		}),
	}
}
