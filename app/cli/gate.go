package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/config"
	"sayso/app/identity"
	"sayso/app/upstream"
)

func (p *program) gate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gate --to PERSON -- COMMAND…",
		Short: "Put an MCP server behind your own approval, over stdio",
		Long: "Run an MCP server, and offer its tools over stdio. A call waits for --to to approve it, unless --allow names its tool.\n" +
			"Without mail or another channel, the page opens in your own browser. The server gets PATH and --env, and nothing else of the environment.",
		Example: "  claude mcp add files -- sayso gate --to Me --allow 'read_*' --allow 'list_*' -- npx -y @modelcontextprotocol/server-filesystem ~/notes",
	}
	var local localGate
	local.addFlags(cmd.Flags())
	name := cmd.Flags().String("name", "local", "the gate's `name`, which begins each question")
	env := cmd.Flags().StringArray("env", nil, "a variable for the server, as `NAME=VALUE`, or NAME to pass on your own; repeat it for more")
	cmd.RunE = func(cmd *cobra.Command, command []string) (err error) {
		if len(local.people) == 0 || len(command) == 0 {
			return errors.New("usage: sayso gate --to PERSON -- COMMAND…\nSee sayso gate --help")
		}
		if err := config.CheckGateName(*name); err != nil {
			return fmt.Errorf("--name: %w", err)
		}
		settings := local.settings(*name)
		settings.Upstream.Command = command
		settings.Upstream.Env, err = p.variables(*env)
		if err := errors.Join(err, upstream.Check(settings.Upstream)); err != nil {
			return err
		}
		return p.with(true, slog.LevelInfo, func(ctx context.Context, a *app.App, _ []string) error { return p.serveGate(ctx, a, settings) })(cmd, nil)
	}
	return cmd
}

func (p *program) variables(entries []string) (map[string]config.Secret, error) {
	variables := map[string]config.Secret{}
	for _, entry := range entries {
		name, value, isSet := strings.Cut(entry, "=")
		if !isSet {
			value, isSet = p.env[name]
		}
		if !isSet || name == "" {
			return nil, fmt.Errorf("--env: there is no variable %q to pass on", name)
		}
		variables[name] = config.Secret{Text: value}
	}
	return variables, nil
}

func (p *program) serveGate(ctx context.Context, a *app.App, settings config.Gate) error {
	const grace = 2 * time.Second
	outliveClient()
	g, err := p.compileLocalGate(settings)
	if err != nil {
		return err
	}
	stop, err := serveLocalGate(ctx, a, g)
	if err != nil {
		return err
	}
	defer stop()
	door, err := a.Gateway(g)
	if err != nil {
		return err
	}
	defer door.Close(grace)
	return door.ServeStdio(ctx, identity.Local(), p.Stdin, p.Stdout)
}
