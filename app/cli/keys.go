package cli

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/config"
	"sayso/app/wire"
)

func (p *program) keys() *cobra.Command {
	return group("keys", "Manage API keys", p.keysCreate(), p.keysList(), p.keysUpdate(), p.keysRotate(), p.keysRevoke(), p.keysClients())
}

// keyFlags adds a key's settings to a command. Its result gives those that were set.
func keyFlags(cmd *cobra.Command) func() wire.KeyInput {
	flags := cmd.Flags()
	owner := flags.String("owner", "", "the `address` that notifyEmail writes to")
	webhookURL := flags.String("webhook-url", "", "the `URL` that gets the events of the key's requests")
	allow := flags.StringSlice("allow-recipients", nil, "the only `addresses`, @domains and group:NAMEs that it may ask, comma-separated")
	verify := flags.Bool("require-verify", false, "its approvals are confirmed by a code or a sign-in, and it never sees their links")
	sso := flags.Bool("require-sso", false, "its approvals are decided only after a sign-in at the OpenID Connect provider")
	approvals := flags.Int("min-approvals", 0, "each of its approvals needs at least this many `people`")
	noOpen := flags.Bool("no-open-links", false, "it may not make links that anybody can answer")
	retention := flags.String("min-retention", "", "its requests are kept for at least this `duration` after their end, and it cannot erase them sooner")
	return func() wire.KeyInput {
		return wire.KeyInput{
			Owner: ifSet(cmd, "owner", owner), WebhookURL: ifSet(cmd, "webhook-url", webhookURL), AllowRecipients: ifSet(cmd, "allow-recipients", allow),
			RequireVerify: ifSet(cmd, "require-verify", verify), MinApprovals: ifSet(cmd, "min-approvals", approvals), NoOpenLinks: ifSet(cmd, "no-open-links", noOpen),
			RequireSSO: ifSet(cmd, "require-sso", sso), MinRetention: ifSet(cmd, "min-retention", retention),
		}
	}
}

func ifSet[T any](cmd *cobra.Command, flag string, value *T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return value
}

func (p *program) printKey(a *app.App, key wire.Key, asJSON bool) error {
	for _, warning := range a.Keys.Warnings(key) {
		p.tell("%s", warning)
	}
	if asJSON {
		return p.printJSON(key)
	}
	if key.WebhookSecret != "" {
		p.tell("Keep the secrets now: they are not shown again.")
	}
	return p.printTable(slices.DeleteFunc([][]string{
		{"Id", key.ID}, {"Name", key.Name}, {"Key", key.Key}, {"Webhook secret", key.WebhookSecret}, {"Webhook URL", key.WebhookURL}, {"Owner", key.Owner},
		{"Policy", policyOf(key)},
	}, func(row []string) bool { return row[1] == "" })...)
}

// printNewKey adds the command that gives the key to an agent.
func (p *program) printNewKey(ctx context.Context, a *app.App, key wire.Key, asJSON bool) error {
	if err := p.printKey(a, key, asJSON); err != nil {
		return err
	}
	if asJSON || key.Key == "" {
		return nil
	}
	baseURL, err := a.BaseURL(ctx)
	if err != nil {
		return err
	}
	if config.IsLoopbackURL(baseURL) {
		defer p.tell("That address works only on this machine: for others, set base_url.")
	}
	return p.print("\nTo connect Claude Code:\n  claude mcp add --transport http sayso %q --header \"Authorization: Bearer %s\"", baseURL+"/mcp", key.Key)
}

// policyOf writes a key's policy as the flags that set it.
func policyOf(key wire.Key) string {
	var flags []string
	if len(key.AllowRecipients) > 0 {
		flags = append(flags, "--allow-recipients "+strings.Join(key.AllowRecipients, ","))
	}
	if key.RequireVerify {
		flags = append(flags, "--require-verify")
	}
	if key.RequireSSO {
		flags = append(flags, "--require-sso")
	}
	if key.MinApprovals > 0 {
		flags = append(flags, "--min-approvals "+strconv.Itoa(key.MinApprovals))
	}
	if key.NoOpenLinks {
		flags = append(flags, "--no-open-links")
	}
	if key.MinRetention > 0 {
		flags = append(flags, "--min-retention "+key.MinRetention.String())
	}
	return strings.Join(flags, " ")
}

func (p *program) keysCreate() *cobra.Command {
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Make a key, and print its secrets once", Args: needs,
		Example: "  sayso keys create support-bot\n  sayso keys create support-bot --owner ava@example.com --webhook-url https://example.com/hooks/sayso\n" +
			"  sayso keys create deploys --allow-recipients @example.com --require-verify --min-approvals 2",
	}
	settings, asJSON := keyFlags(cmd), jsonFlag(cmd)
	cmd.RunE = p.with(true, slog.LevelWarn, func(ctx context.Context, a *app.App, args []string) error {
		if err := a.OfferGroups(ctx); err != nil {
			return err
		}
		key, err := a.Keys.Create(ctx, p.admin(), args[0], settings())
		if err != nil {
			return err
		}
		return p.printNewKey(ctx, a, key, *asJSON)
	})
	return cmd
}

func (p *program) keysUpdate() *cobra.Command {
	cmd := &cobra.Command{
		Use: "update NAME", Short: "Change a key's settings; an empty value takes one away", Args: needs,
		Long:    "Change a key's settings; an empty value takes one away.\nA tighter policy holds for the key's open requests too. Those that cannot go on under it are closed, and listed.",
		Example: "  sayso keys update support-bot --webhook-url https://example.com/hooks/sayso\n  sayso keys update support-bot --owner ''",
	}
	settings, asJSON := keyFlags(cmd), jsonFlag(cmd)
	letClear(cmd, "owner", "webhook-url", "allow-recipients", "min-retention")
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, args []string) error {
		if settings() == (wire.KeyInput{}) {
			return errors.New("give a setting to change; see sayso keys update --help")
		}
		if err := a.OfferGroups(ctx); err != nil { // this may be the very change that lets the groups be recorded
			p.tell("Warning: %v", err)
		}
		key, err := a.Keys.Update(ctx, p.admin(), args[0], settings())
		if err != nil {
			return err
		}
		if err := p.printKey(a, key, *asJSON); err != nil {
			return err
		}
		if *asJSON {
			return nil
		}
		for _, closed := range key.Closed {
			if err := p.print("Closed %s: %s.", closed.RequestID, closed.Cause); err != nil {
				return err
			}
		}
		return nil
	})
	return cmd
}

func (p *program) keysRotate() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rotate NAME", Short: "Give a key new secrets", Args: needs,
		Long: "Give a key new secrets. The old API key ends at once. Webhooks are signed with the old and the new secret for 24 hours.\n" +
			"A built-in key, which is local or a gate's own, has no API key, and gets only a new webhook secret.",
		Example: "  sayso keys rotate support-bot\n  sayso keys rotate support-bot --leaked",
	}
	leaked := cmd.Flags().Bool("leaked", false, "also end the old webhook secret at once, and replace every link that is still open")
	asJSON := jsonFlag(cmd)
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, args []string) error {
		key, err := a.Keys.Rotate(ctx, p.admin(), args[0], *leaked)
		if err != nil {
			return err
		}
		if key.BuiltIn && !*asJSON {
			p.tell("%s is built in and has no API key, so only its webhook secret is new.", key.Name)
		}
		return p.printNewKey(ctx, a, key, *asJSON)
	})
	return cmd
}

func (p *program) keysList() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list", Short: "List the keys", Example: "  sayso keys list", Args: needs,
		Long: "List the keys. Those that Sayso makes itself have no API key: commands on the server act as local,\n" +
			"and a gate's approvals belong to gate:NAME.",
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, _ []string) error {
		keys, err := a.Keys.List(ctx, p.admin())
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "NAME", "CREATED", "REVOKED", "OWNER", "WEBHOOK", "POLICY"}}
		for _, key := range keys {
			rows = append(rows, []string{key.ID, key.Name, when(key.CreatedAt), when(key.RevokedAt), key.Owner, key.WebhookURL, policyOf(key)})
		}
		return p.printList(*asJSON, keys, "", rows)
	})
	return cmd
}

func (p *program) keysRevoke() *cobra.Command {
	return &cobra.Command{
		Use: "revoke NAME", Short: "End a key, and close its open requests", Example: "  sayso keys revoke support-bot", Args: needs,
		RunE: p.onData(func(ctx context.Context, a *app.App, args []string) error {
			closed, err := a.Keys.Revoke(ctx, p.admin(), args[0])
			if err != nil {
				return err
			}
			return p.print("Revoked %s. Open requests closed: %d.", args[0], len(closed))
		}),
	}
}
