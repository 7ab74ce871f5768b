package cli

import (
	"context"
	"log/slog"

	"sayso/app"

	"github.com/spf13/cobra"
)

func (p *program) serve() *cobra.Command {
	return &cobra.Command{
		Use:     "serve",
		Short:   "Serve links, REST and MCP, and run the jobs",
		Example: "  sayso serve\n  sayso serve --listen 0.0.0.0:7297 --base-url https://ask.example.org",
		Args:    needs,
		RunE: p.with(true, slog.LevelInfo, func(ctx context.Context, a *app.App, _ []string) error {
			go paceCollector(ctx)
			return a.Serve(ctx, func(string) {})
		}),
	}
}
