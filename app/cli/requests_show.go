package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"sayso/app/wire"

	"github.com/spf13/cobra"
)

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

func shownVerdict(r wire.Overview) string {
	if r.Unverified {
		return string(r.Verdict) + " (unverified: the key held the link, and no code confirmed it)"
	}
	return string(r.Verdict)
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
