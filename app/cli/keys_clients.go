package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"sayso/app"
)

func (p *program) keysClients() *cobra.Command {
	cmd := &cobra.Command{
		Use: "clients NAME", Short: "List the clients that have signed in with a key by OAuth, or cut one off", Args: needs,
		Long: "List the clients that have signed in with a key by OAuth, the newest first. Each sign-in has an id of its own,\n" +
			"also where two people use the same program. A name that nobody vouches for is the client's own claim.\n" +
			"Whoever still has the API key can sign in again: to stop that, rotate the key.",
		Example: "  sayso keys clients support-bot\n  sayso keys clients support-bot --revoke grant_5qk3wz2v7hxn4dyc6tjm2rbafe",
	}
	revoke := cmd.Flags().String("revoke", "", "cut off the client with this `id` at once")
	asJSON := jsonFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("revoke", "json")
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, args []string) error {
		if cmd.Flags().Changed("revoke") {
			return p.revokeClient(ctx, a, args[0], *revoke)
		}
		clients, err := a.Keys.Clients(ctx, p.admin(), args[0])
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "CLIENT", "VOUCHED FOR BY", "ENDPOINT", "SIGNED IN", "REFRESHED"}}
		for _, c := range clients {
			rows = append(rows, []string{c.ID, c.Name, c.VouchedBy, c.Endpoint, when(c.SignedInAt), when(c.RefreshedAt)})
		}
		return p.printList(*asJSON, clients, "", rows)
	})
	return cmd
}

func (p *program) revokeClient(ctx context.Context, a *app.App, key, id string) error {
	found, err := a.Keys.RevokeClient(ctx, p.admin(), key, id)
	if err != nil {
		return err
	}
	if !found {
		return fmt.Errorf("no client with the id %q is signed in with the key %q; see sayso keys clients %q", id, key, key)
	}
	return p.print("Cut off %s.", id)
}
