package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/wire"
)

func (p *program) peopleMention() *cobra.Command {
	return group("mention", "Judge an answer that export or erase has only listed", p.mentionShow(), p.mentionDelete())
}

func (p *program) mentionShow() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show REQUEST ID", Short: "Print as JSON one response or saved draft of an open link", Args: needs,
		Example: "  sayso people mention show req_… rsp_…",
		RunE: p.onData(func(ctx context.Context, a *app.App, args []string) error {
			record, err := a.Retention.ShowMention(ctx, p.admin(), args[0], args[1])
			if err != nil {
				return err
			}
			return p.printJSON(record)
		}),
	}
	jsonFlag(cmd) // it is JSON either way
	return cmd
}

func (p *program) mentionDelete() *cobra.Command {
	cmd := &cobra.Command{
		Use: "delete REQUEST ID", Short: "Delete one response or saved draft of an open link, with its files", Args: needs,
		Example: "  sayso people mention delete req_… rsp_…",
	}
	yes := yesFlag(cmd)
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, args []string) error {
		at, err := a.Retention.FindMention(ctx, p.admin(), args[0], args[1])
		if err == nil && !*yes {
			err = p.confirm(fmt.Sprintf("Delete the %s %s of %q with its files for good?", at.Kind, at.ID, at.Title))
		}
		if err != nil {
			return err
		}
		if err := a.Retention.DeleteMention(ctx, p.admin(), at); err != nil {
			return err
		}
		return p.print("Deleted %s.", at.ID)
	})
	return cmd
}

// printMentions lists the answers that are the admin's to judge, after saying what becomes of them.
func (p *program) printMentions(fate string, mentions []wire.Mention) error {
	if len(mentions) == 0 {
		return nil
	}
	if err := p.print("%s, since they have the address but may be someone else's:", fate); err != nil {
		return err
	}
	rows := [][]string{{"REQUEST", "ID", "THE ADDRESS IS"}}
	for _, m := range mentions {
		rows = append(rows, []string{m.RequestID, m.ID, shownDoubt(m.Why)})
	}
	if err := p.printTable(rows...); err != nil {
		return err
	}
	return p.print("Read one with sayso people mention show REQUEST ID, and delete it with sayso people mention delete REQUEST ID.")
}

func shownDoubt(why wire.Doubt) string {
	switch why {
	case wire.DoubtSeveral:
		return "one of several addresses that are given or asked for"
	case wire.DoubtOffered:
		return "a choice or a starting value of the form"
	default:
		return "within a text"
	}
}
