package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/wire"
	"sayso/store"
)

func (p *program) deliveries() *cobra.Command {
	return group("deliveries", "See webhooks, mails and chat messages, and send them again", p.deliveriesList(), p.deliveriesRetry())
}

func (p *program) deliveriesList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List deliveries, the newest first", Example: "  sayso deliveries list --state failed", Args: needs}
	var in wire.DeliveriesInput
	deliveryFlags(cmd, &in.RequestID, &in.Kind)
	cmd.Flags().StringVar((*string)(&in.State), "state", "", "only those that are queued, retrying, delivered, failed or skipped")
	in.Limit = pageFlags(cmd, &in.Cursor)
	asJSON := jsonFlag(cmd)
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, _ []string) error {
		list, err := a.Notify.Deliveries(ctx, p.admin(), in)
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "REQUEST", "KIND", "TYPE", "STATE", "ATTEMPTS", "NEXT", "DETAIL"}}
		for _, d := range list.Deliveries {
			rows = append(rows, []string{d.ID, d.RequestID, string(d.Kind), string(d.Type), string(d.State), strconv.Itoa(len(d.Attempts)), when(d.NextAttemptAt), d.Detail})
		}
		return p.printList(*asJSON, list, list.Cursor, rows)
	})
	return cmd
}

func deliveryFlags(cmd *cobra.Command, requestID *string, kind *wire.DeliveryKind) {
	cmd.Flags().StringVar(requestID, "request", "", "only those of the request with this `id`")
	cmd.Flags().StringVar((*string)(kind), "kind", "", "only those of one `kind`: "+strings.Join(store.JobKinds(), ", "))
}

func (p *program) deliveriesRetry() *cobra.Command {
	cmd := &cobra.Command{
		Use: "retry ID", Short: "Send a delivery again under the same id, or all that have failed",
		Example: "  sayso deliveries retry evt_…\n  sayso deliveries retry --failed --kind mail",
	}
	var in wire.RetryAllInput
	all := cmd.Flags().Bool("failed", false, "all that are failed or retrying, in place of an ID")
	deliveryFlags(cmd, &in.RequestID, &in.Kind)
	asJSON := jsonFlag(cmd)
	cmd.Args = func(_ *cobra.Command, args []string) error {
		one := len(args) == 1 && !*all && in.RequestID == "" && in.Kind == ""
		if one || len(args) == 0 && *all {
			return nil
		}
		return errors.New("usage: sayso deliveries retry ID, or sayso deliveries retry --failed [--kind KIND] [--request ID]")
	}
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, args []string) error {
		if *all {
			return p.retryAll(ctx, a, in, *asJSON)
		}
		delivery, err := a.Notify.Retry(ctx, p.admin(), wire.RetryInput{ID: args[0]})
		if err != nil {
			return err
		}
		if *asJSON {
			return p.printJSON(delivery)
		}
		return p.print("%s is %s.", delivery.ID, delivery.State)
	})
	return cmd
}

func (p *program) retryAll(ctx context.Context, a *app.App, in wire.RetryAllInput, asJSON bool) error {
	retried, err := a.Notify.RetryAll(ctx, p.admin(), in)
	if err != nil && retried.Queued > 0 {
		p.tell("Queued %d before this stopped. Run it again for the rest.", retried.Queued)
	}
	switch {
	case err != nil:
		return err
	case asJSON:
		return p.printJSON(retried)
	case retried.PassedOver > 0:
		return p.print("Queued %d, and passed over %d that cannot be sent again or would be of no more use.", retried.Queued, retried.PassedOver)
	}
	return p.print("Queued %d, and passed over none.", retried.Queued)
}
