package cli

import (
	"context"
	"errors"
	"log/slog"
	"syscall"
	"time"

	"sayso/app"
	"sayso/app/identity"

	"github.com/spf13/cobra"
)

func (p *program) mcp() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Speak MCP over stdio, and serve the links unless another process does",
		Long: "Speak MCP over stdio, and serve the links unless another process does.\n" +
			"With --url it only relays to that server, and opens no data directory.",
		Example: "  claude mcp add sayso -- sayso mcp\n  codex mcp add sayso -- sayso mcp\n" +
			"  claude mcp add sayso --env SAYSO_API_KEY=KEY -- sayso mcp --url https://ask.example.org",
		Args: needs,
	}
	url := cmd.Flags().String("url", "", "relay to the server at this base `URL`, with the key in SAYSO_API_KEY")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *url == "" {
			return p.with(true, slog.LevelInfo, p.serveStdio)(cmd, args)
		}
		server, err := p.clientFor(*url)
		if err == nil {
			server.Relay(cmd.Context(), p.Stdin, p.Stdout, p.Stderr)
		}
		return err
	}
	return cmd
}

func (p *program) serveStdio(ctx context.Context, a *app.App, _ []string) error {
	outliveClient()
	stop, err := a.StandBy(ctx)
	if err != nil {
		return err
	}
	defer stop()
	ended := make(chan error, 1)
	go func() { ended <- a.MCP().ServeStdio(ctx, identity.Local(), p.Stdin, p.Stdout) }() // apart, since nothing interrupts a write that the client does not read
	err = awaitEnd(ctx, ended)
	if errors.Is(err, syscall.EPIPE) { // the client has gone
		return nil
	}
	return err
}

// awaitEnd gives up a little after ctx ends, when the calls under way have had their time.
func awaitEnd(ctx context.Context, ended <-chan error) error {
	const patience = 3 * time.Second
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(patience):
		return nil
	}
}
