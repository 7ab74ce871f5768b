package cli

import (
	"context"
	"log/slog"
	"runtime"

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
			defer runtime.KeepAlive(newBallast())
			return a.Serve(ctx, func(string) {})
		}),
	}
}

// newBallast spaces out the collector, which would run all the time for so small a live heap. It takes no memory while nothing touches it.
// It is in pieces, since the runtime zeroes all of an allocation that begins on a page which has been used.
func newBallast() [][]byte {
	pieces := make([][]byte, 32)
	for i := range pieces {
		pieces[i] = make([]byte, 1<<20)
	}
	return pieces
}
