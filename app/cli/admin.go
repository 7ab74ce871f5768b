package cli

import (
	"context"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/identity"
)

func (p *program) dashboard() *cobra.Command {
	return group("admin", "Sign in to the dashboard, or sign people out", p.adminLink(), p.adminSignOut())
}

func (p *program) adminLink() *cobra.Command {
	return &cobra.Command{
		Use: "link", Short: "Print a one-time link that signs a browser in to the dashboard", Example: "  sayso admin link", Args: needs,
		RunE: p.onData(func(ctx context.Context, a *app.App, _ []string) error {
			link, err := a.SignIns.Link(ctx, p.admin())
			if err != nil {
				return err
			}
			p.tell("Open this within %.0f minutes. It works once.", identity.LinkLife.Minutes())
			return p.print("%s", link)
		}),
	}
}

func (p *program) adminSignOut() *cobra.Command {
	cmd := &cobra.Command{
		Use: "sign-out", Short: "End every sign-in to the dashboard and to an inbox, and every unused link", Args: needs,
		Example: "  sayso admin sign-out\n  sayso admin sign-out --person kim@example.com",
	}
	address := cmd.Flags().String("person", "", "end only those of this `address`, and dismiss its deputy")
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, _ []string) error {
		if cmd.Flags().Changed("person") {
			return p.signOutPerson(ctx, a, *address)
		}
		if err := a.SignIns.EndAll(ctx, p.admin()); err != nil {
			return err
		}
		return p.print("Everyone is signed out.")
	})
	return cmd
}

func (p *program) signOutPerson(ctx context.Context, a *app.App, address string) error {
	ended, err := a.SignIns.EndAllOf(ctx, p.admin(), address)
	switch {
	case err != nil:
		return err
	case !ended:
		return p.print("Nobody is signed in with that address, and it has no unused link and no deputy.")
	}
	return p.print("They are signed out, and have no deputy.")
}
