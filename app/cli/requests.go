package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"sayso/app"
	"sayso/app/wire"

	"github.com/spf13/cobra"
)

func (p *program) requests() *cobra.Command {
	cmd := group("requests", "See and manage the requests of all keys, or with --url those of one",
		p.requestsList(), p.requestsShow(), p.requestsLinks(), p.requestsRemind(), p.requestsReassign(), p.requestsClose(), p.requestsDelete(), p.requestsExport())
	cmd.PersistentFlags().String("url", "", "go through the server at this base `URL`, with the key in SAYSO_API_KEY")
	return cmd
}

// onRequests runs a command on the server that --url names, or else on the data directory.
func (p *program) onRequests(do func(ctx context.Context, b backend, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		url := cmd.Flag("url").Value.String()
		if url == "" {
			return p.onData(func(ctx context.Context, a *app.App, args []string) error {
				return do(ctx, local{a.Presenter(), p.admin()}, args)
			})(cmd, args)
		}
		if len(args) > 0 && strings.Trim(args[0], ".") == "" { // no path can carry it, and the redirect would pass for a wrong --url
			return errors.New("ID: give a request's id, as sayso requests list shows it")
		}
		server, err := p.clientFor(url)
		if err != nil {
			return err
		}
		return do(cmd.Context(), remote{server}, args)
	}
}

func (p *program) requestsList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List requests, the newest first", Example: "  sayso requests list --status pending", Args: needs}
	var in wire.ListInput
	cmd.Flags().StringVar((*string)(&in.Status), "status", "", "only those that are pending, partial, complete, expired or closed")
	cmd.Flags().StringVar(&in.Query, "query", "", "only those with this `text` in the title, the metadata or a recipient")
	in.Limit = pageFlags(cmd, &in.Cursor)
	asJSON := jsonFlag(cmd)
	cmd.RunE = p.onRequests(func(ctx context.Context, b backend, _ []string) error {
		list, err := b.List(ctx, in)
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "STATUS", "RESPONSES", "KEY", "CREATED", "TITLE"}}
		for _, r := range list.Requests {
			rows = append(rows, []string{r.RequestID, shownStatus(r), responded(r), r.Key, when(r.CreatedAt), fmt.Sprintf("%.60s", r.Title)})
		}
		return p.printList(*asJSON, list, list.Cursor, rows)
	})
	return cmd
}

// shownStatus is the verdict where that says more.
func shownStatus(r wire.Overview) string {
	if r.Status == wire.StatusComplete {
		return cmp.Or(string(r.Verdict), string(r.Status))
	}
	return string(r.Status)
}

func responded(r wire.Overview) string {
	share := fmt.Sprintf("%d of %d", r.Counts.Answered+r.Counts.Declined, r.Counts.Asked)
	if r.Places != nil {
		return share + " places"
	}
	return share
}

func (p *program) requestsRemind() *cobra.Command {
	cmd := &cobra.Command{Use: "remind ID", Short: "Send a reminder to those who have not responded", Example: "  sayso requests remind req_…", Args: needs}
	only := cmd.Flags().StringSlice("recipient", nil, "only the recipient with this `id`; repeat it for more")
	asJSON := jsonFlag(cmd)
	cmd.RunE = p.onRequests(func(ctx context.Context, b backend, args []string) error {
		out, err := b.Remind(ctx, wire.RemindInput{Target: wire.Target{RequestID: args[0]}, RecipientIDs: *only})
		if err != nil {
			return err
		}
		rows := [][]string{{"WHO", "REMINDER"}}
		for _, r := range out.Sent {
			rows = append(rows, []string{cmp.Or(r.Name, r.RecipientID), shownReach(r.EmailStatus, r.Channels)})
		}
		for _, r := range out.Skipped {
			rows = append(rows, []string{cmp.Or(r.Name, r.RecipientID), "skipped: " + r.Reason})
		}
		if out.Unlisted != (wire.Unlisted{}) {
			defer p.tell("Not listed: %d more who were reminded, and %d more who were skipped.", out.Unlisted.Sent, out.Unlisted.Skipped)
		}
		return p.printList(*asJSON, out, "", rows)
	})
	return cmd
}

func (p *program) requestsClose() *cobra.Command {
	cmd := &cobra.Command{Use: "close ID", Short: "End a request and keep its responses", Example: "  sayso requests close req_…", Args: needs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = p.onRequests(func(ctx context.Context, b backend, args []string) error {
		target := wire.Target{RequestID: args[0]}
		before, err := b.Status(ctx, wire.StatusInput{Target: target, Limit: new(1)}) // over REST, closing does not say whether it was news
		if err != nil {
			return err
		}
		status, err := b.Close(ctx, wire.CloseInput{Target: target})
		if err != nil {
			return err
		}
		if *asJSON {
			if err := b.NoteReading(ctx, args[0]); err != nil {
				return err
			}
			return p.printJSON(status)
		}
		if before.Ended() || status.Status != wire.StatusClosed {
			return p.print("%s had already ended, and is %s.", status.RequestID, status.Status)
		}
		return p.print("%s is %s.", status.RequestID, status.Status)
	})
	return cmd
}

func (p *program) requestsDelete() *cobra.Command {
	cmd := &cobra.Command{Use: "delete ID", Short: "Delete a request with its responses and files", Example: "  sayso requests delete req_… --yes", Args: needs}
	yes := yesFlag(cmd)
	cmd.RunE = p.onRequests(func(ctx context.Context, b backend, args []string) error {
		target := wire.Target{RequestID: args[0]}
		status, err := b.Status(ctx, wire.StatusInput{Target: target, Limit: new(1)})
		if err == nil && !*yes {
			err = p.confirm(fmt.Sprintf("Delete %q with its responses (%s) for good?", status.Title, responded(status.Overview)))
		}
		if err != nil {
			return err
		}
		if _, err := b.Close(ctx, wire.CloseInput{Target: target, Erase: true}); err != nil {
			return err
		}
		return p.print("Deleted %s.", args[0])
	})
	return cmd
}
