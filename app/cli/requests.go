package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sayso/app"
	"sayso/app/client"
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
		baseURL, key, err := p.remote(url)
		if err != nil {
			return err
		}
		return do(cmd.Context(), remote{client.New(baseURL, key)}, args)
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

func shownVerdict(r wire.Overview) string {
	if r.Unverified {
		return string(r.Verdict) + " (unverified: the key held the link, and no code confirmed it)"
	}
	return string(r.Verdict)
}

func responded(r wire.Overview) string {
	share := fmt.Sprintf("%d of %d", r.Counts.Answered+r.Counts.Declined, r.Counts.Asked)
	if r.Places != nil {
		return share + " places"
	}
	return share
}

func (p *program) requestsShow() *cobra.Command {
	cmd := &cobra.Command{Use: "show ID", Short: "Show a request with its responses", Example: "  sayso requests show req_… --json", Args: needs}
	asJSON := jsonFlag(cmd)
	summed := cmd.Flags().Bool("summary", false, "tally each field, in place of listing people and responses")
	cmd.RunE = p.onRequests(func(ctx context.Context, b backend, args []string) error {
		if *summed {
			return p.showSummary(ctx, b, args[0], *asJSON)
		}
		status, err := wholeStatus(ctx, b, args[0])
		if err != nil {
			return err
		}
		if err := b.NoteReading(ctx, args[0]); err != nil {
			return err
		}
		if *asJSON {
			return p.printJSON(status)
		}
		return p.printStatus(status)
	})
	return cmd
}

func overviewRows(s wire.Status) [][]string {
	rows := [][]string{
		{"Id", s.RequestID},
		{"Title", s.Title},
		{"Key", s.Key},
		{"Status", string(s.Status)},
		{"Responses", responded(s.Overview)},
		{"Created", when(s.CreatedAt)},
		{"Expires", when(s.ExpiresAt)},
		{"Verdict", shownVerdict(s.Overview)},
		{"Stage", shownStage(s.Stage)},
		{"Revises", s.Revises},
		{"Revised by", s.RevisedBy},
		{"Link", s.URL},
		{"Metadata", string(s.Metadata)},
	}
	return slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" })
}

func (p *program) printStatus(s wire.Status) error {
	rows := overviewRows(s)
	if len(s.Responses) > 0 {
		rows = append(rows, nil, []string{"WHO", "DECISION", "WHEN", "ANSWER"})
	}
	for _, r := range s.Responses {
		answer := strings.TrimSpace(strings.TrimPrefix(string(r.Data), "{}") + " " + r.Comment)
		rows = append(rows, []string{who(r.Name, r.Email, cmp.Or(r.RecipientID, r.ResponseID)), shownDecision(r), when(r.SubmittedAt), answer})
	}
	silent := "WAITING FOR"
	if s.Ended() {
		silent = "DID NOT RESPOND"
	}
	if len(s.Pending) > 0 {
		rows = append(rows, nil, []string{silent, "SENT", "LINK", "REMINDERS DUE"})
	}
	for _, r := range s.Pending {
		var due []string
		for _, at := range r.RemindersDue {
			due = append(due, when(at))
		}
		rows = append(rows, []string{who(r.Name, r.Email, r.RecipientID), shownReach(r.EmailStatus, r.Channels), r.URL, strings.Join(due, ", ")})
	}
	if len(s.Upcoming) > 0 {
		rows = append(rows, nil, []string{"NOT ASKED YET", "STAGE", "STAND-IN AFTER", "DUE"})
	}
	for _, r := range s.Upcoming {
		var after string
		if r.After > 0 {
			after = r.After.String()
		}
		rows = append(rows, []string{who(r.Name, r.Email, r.RecipientID), shownStage(r.Stage), after, when(r.AskAt)})
	}
	return p.printTable(rows...)
}

// shownStage is empty for a request without stages or stand-ins.
func shownStage(stage int) string {
	if stage == 0 {
		return ""
	}
	return strconv.Itoa(stage)
}

// shownDecision says what someone did, and in whose place.
func shownDecision(r wire.Response) string {
	decision := string(r.Decision)
	if r.ChangesRequested {
		decision = "requested changes"
	}
	if r.StandIn {
		decision += " as a stand-in"
	}
	if r.OnBehalfOf != "" {
		decision += " for " + r.OnBehalfOf
	}
	return decision
}

func who(name, email, id string) string {
	if name != "" && email != "" {
		return name + " <" + email + ">"
	}
	return cmp.Or(name, email, id)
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
