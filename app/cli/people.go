package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"sayso/app"
)

func (p *program) people() *cobra.Command {
	return group("people", "Serve a person's request for access or erasure", p.peopleExport(), p.peopleErase())
}

func (p *program) peopleExport() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export ADDRESS", Short: "Print as JSON all that is held about a person", Args: needs,
		Long:    "Print as JSON all that is held about a person: as a recipient, in the audit log, and\nresponses to open links that hold their address. A file's url lasts 15 minutes.",
		Example: "  sayso people export kim@example.com > kim.json",
		RunE: p.onData(func(ctx context.Context, a *app.App, args []string) error {
			person, err := a.Retention.ExportPerson(ctx, p.admin(), args[0])
			if err != nil {
				return err
			}
			return p.printJSON(person)
		}),
	}
	jsonFlag(cmd) // it is JSON either way
	return cmd
}

func (p *program) peopleErase() *cobra.Command {
	cmd := &cobra.Command{
		Use: "erase ADDRESS", Short: "Delete all that is held about a person", Args: needs,
		Long: "Delete all that export would print. Their opt-outs stay, as hashes. Their decisions\nstay in receipts and the audit log without their address, so verdicts stand.\n" +
			"An open request stops waiting for them, and is closed if it cannot go on without them.\n" +
			"A request's own title, text and metadata stay: if they name the person, delete the request.",
		Example: "  sayso people erase kim@example.com",
	}
	yes := yesFlag(cmd)
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, args []string) error {
		held, err := a.Retention.ExtentOf(ctx, p.admin(), args[0])
		if err == nil && !*yes && held.Places+held.AuditEntries > 0 {
			err = p.confirm(fmt.Sprintf("Delete %s for good (places: %d, audit entries: %d), and close any request that cannot go on without them?",
				held.Email, held.Places, held.AuditEntries))
		}
		if err != nil {
			return err
		}
		erased, err := a.Retention.ErasePerson(ctx, p.admin(), args[0])
		if err != nil {
			return err
		}
		for _, id := range erased.Closed {
			p.tell("Closed %s, which cannot go on without them.", id)
		}
		return p.print("Places erased: %d. Audit entries that lost the address: %d. The last traces leave the files within a day, or now with sayso purge.",
			erased.Places, erased.AuditEntries)
	})
	return cmd
}
