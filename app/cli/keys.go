package cli

import (
	"context"
	"log/slog"

	"sayso/app"

	"github.com/spf13/cobra"
)

func (p *program) keys() *cobra.Command {
	return group("keys", "Manage API keys", p.keysCreate(), p.keysList(), p.keysRevoke())
}

func (p *program) keysCreate() *cobra.Command {
	cmd := &cobra.Command{Use: "create NAME", Short: "Make a key, and print its secret once", Example: "  sayso keys create support-bot", Args: needs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = p.with(true, slog.LevelWarn, func(ctx context.Context, a *app.App, args []string) error {
		key, err := a.Service.CreateKey(ctx, args[0])
		if err != nil {
			return err
		}
		if *asJSON {
			return p.printJSON(key)
		}
		p.tell("Keep the key now: it is not stored, and cannot be shown again.")
		return p.printTable([]string{"Id", key.ID}, []string{"Name", key.Name}, []string{"Key", key.Key})
	})
	return cmd
}

func (p *program) keysList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the keys", Example: "  sayso keys list", Args: needs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, _ []string) error {
		keys, err := a.Service.Keys(ctx)
		if err != nil {
			return err
		}
		if *asJSON {
			return p.printJSON(keys)
		}
		rows := [][]string{{"ID", "NAME", "CREATED", "REVOKED"}}
		for _, key := range keys {
			rows = append(rows, []string{key.ID, key.Name, when(key.CreatedAt), when(key.RevokedAt)})
		}
		return p.printTable(rows...)
	})
	return cmd
}

func (p *program) keysRevoke() *cobra.Command {
	return &cobra.Command{
		Use: "revoke NAME", Short: "End a key, by name or id, and close its open requests", Example: "  sayso keys revoke support-bot", Args: needs,
		RunE: p.onData(func(ctx context.Context, a *app.App, args []string) error {
			closed, err := a.Service.RevokeKey(ctx, args[0])
			if err != nil {
				return err
			}
			return p.print("Revoked %s. Open requests closed: %d.", args[0], closed)
		}),
	}
}
