package cli

import (
	"context"
	"log/slog"

	"sayso/app"

	"github.com/spf13/cobra"
)

func (p *program) mcp() *cobra.Command {
	return &cobra.Command{
		Use:     "mcp",
		Short:   "Speak MCP over stdio, and serve the links unless another process does",
		Example: "  claude mcp add sayso -- sayso mcp\n  codex mcp add sayso -- sayso mcp",
		Args:    needs,
		RunE: p.with(true, slog.LevelInfo, func(ctx context.Context, a *app.App, _ []string) error {
			caller, err := a.Service.Local(ctx)
			if err != nil {
				return err
			}
			stop, err := a.StandBy(ctx)
			if err != nil {
				return err
			}
			defer stop()
			return a.MCP().ServeStdio(ctx, caller, p.Stdin, p.Stdout)
		}),
	}
}
