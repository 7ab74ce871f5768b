package cli

import (
	"context"

	"github.com/spf13/cobra"

	"sayso/app"
)

func (p *program) purge() *cobra.Command {
	return &cobra.Command{
		Use: "purge", Short: "Delete what is past its retention, and compact the files, now", Example: "  sayso purge", Args: needs,
		RunE: p.onData(func(ctx context.Context, a *app.App, _ []string) error {
			if err := a.Purge(ctx, p.admin()); err != nil {
				return err
			}
			return p.print("Purged: the files hold nothing that has been deleted.")
		}),
	}
}
