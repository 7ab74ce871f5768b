package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/retention"
)

func (p *program) people() *cobra.Command {
	return group("people", "Serve a person's request for access or erasure", p.peopleExport(), p.peopleErase(), p.peopleMention())
}

func (p *program) peopleExport() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export ADDRESS", Short: "Print as JSON all that is held about a person", Args: needs,
		Long: "Print as JSON all that is held about a person: as a recipient, in the audit log, and\n" +
			"answers to open links in which a whole value is their address, and none is another's.\n" +
			"Other answers that have the address are only listed by id. A file's url lasts 15 minutes.",
		Example: "  sayso people export kim@example.com > kim.json",
		RunE: p.onData(func(ctx context.Context, a *app.App, args []string) error {
			person, err := a.Retention.ExportPerson(ctx, p.admin(), args[0])
			if err != nil {
				return err
			}
			if err := p.printJSON(person); err != nil {
				return err
			}
			return p.onStderr().printMentions("Not exported", person.Mentions)
		}),
	}
	jsonFlag(cmd) // it is JSON either way
	return cmd
}

func (p *program) peopleErase() *cobra.Command {
	cmd := &cobra.Command{
		Use: "erase ADDRESS", Short: "Delete all that is held about a person", Args: needs,
		Long: "Delete all that export would print, and agents' feedback that has the address.\n" +
			"Answers that only mention them stay, and are listed. Their opt-outs stay, as hashes. Their\n" +
			"decisions stay in receipts and the audit log without their address, so verdicts stand.\n" +
			"An open request stops waiting for them, and is closed if it cannot go on without them.\n" +
			"A request's own title, text and metadata stay: if they name the person, delete the request.",
		Example: "  sayso people erase kim@example.com",
	}
	yes := yesFlag(cmd)
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, args []string) (err error) {
		var erased retention.Erased
		if *yes {
			erased, err = a.Retention.ErasePerson(ctx, p.admin(), args[0])
		} else {
			erased, err = p.eraseIfConfirmed(ctx, a, args[0])
		}
		for _, id := range erased.Closed {
			p.tell("Closed %s, which cannot go on without them.", id)
		}
		if err != nil {
			return err
		}
		return p.printErased(erased)
	})
	return cmd
}

func (p *program) eraseIfConfirmed(ctx context.Context, a *app.App, address string) (retention.Erased, error) {
	found, err := a.Retention.FindPerson(ctx, p.admin(), address)
	if err != nil || found.Empty() {
		return retention.Erased{Left: found}, err
	}
	if err := p.onStderr().printFound(found); err != nil {
		return retention.Erased{}, err
	}
	if err := p.confirm(fmt.Sprintf("Erase %s for good (%s), and close any request that cannot go on without them?", found.Email, extent(found))); err != nil {
		return retention.Erased{}, err
	}
	return a.Retention.EraseFound(ctx, p.admin(), found)
}

func (p *program) printFound(found retention.Found) error {
	if len(found.Places) > 0 {
		rows := [][]string{{"WILL GO", "ID", "REQUEST", "TITLE"}}
		for _, at := range found.Places {
			rows = append(rows, []string{string(at.Kind), at.ID, at.RequestID, fmt.Sprintf("%.60s", at.Title)})
		}
		if err := p.printTable(rows...); err != nil {
			return err
		}
	}
	return p.printMentions("Will stay", found.Mentions)
}

func extent(found retention.Found) string {
	counts := fmt.Sprintf("places: %d, audit entries: %d, agents' feedback: %d", len(found.Places), found.AuditEntries, found.Feedback())
	if found.Reports() > 0 {
		counts += fmt.Sprintf(", reports of abuse: %d", found.Reports())
	}
	if found.SignIns()+found.Absences() > 0 {
		counts += fmt.Sprintf(", sign-ins: %d, absences: %d", found.SignIns(), found.Absences())
	}
	return counts
}

func (p *program) printErased(erased retention.Erased) error {
	err := p.print("Places erased: %d. Audit entries that lost the address: %d. Agents' feedback deleted: %d.", erased.Places, erased.AuditEntries, erased.Feedback)
	if err == nil && erased.Reports > 0 {
		err = p.print("Reports of abuse that lost their words: %d.", erased.Reports)
	}
	if err == nil && erased.SignIns+erased.Absences > 0 {
		err = p.print("Sign-ins ended: %d. Absences ended, their own or those that they were the deputy for: %d.", erased.SignIns, erased.Absences)
	}
	if err != nil {
		return err
	}
	if err := p.printMentions("Not erased", erased.Left.Mentions); err != nil {
		return err
	}
	if !erased.Left.Empty() {
		return fmt.Errorf("more of %s came meanwhile, and is not erased (%s): run this again", erased.Left.Email, extent(erased.Left))
	}
	return nil
}
