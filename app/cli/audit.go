package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/wire"
)

func (p *program) audit() *cobra.Command {
	cmd := &cobra.Command{
		Use: "audit", Short: "List approvals, refusals by a key's policy, and what admins have done", Args: needs,
		Long: "List the audit log, the newest first: each approval's people, decisions and verdict, each refusal by a\n" +
			"key's policy, and what admins have changed and exported. It holds no title, details or comment.\n\n" +
			"With --follow it prints a line for each entry, the oldest first, and goes on until it is stopped.\n" +
			"An entry's id only grows, so a collector that starts again with --since can drop those that it has.",
		Example: "  sayso audit --limit 200\n  sayso audit --since 2027-03-01T00:00:00Z --follow --json",
	}
	var in wire.AuditInput
	in.Limit = pageFlags(cmd, &in.Cursor)
	since := cmd.Flags().String("since", "", "only entries from this `time` on: RFC 3339, a date, or a duration such as 24h")
	follow := cmd.Flags().BoolP("follow", "f", false, "print new entries as they come; with --json, as JSON Lines")
	asJSON := jsonFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("follow", "cursor")
	cmd.MarkFlagsMutuallyExclusive("follow", "limit")
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, _ []string) (err error) {
		in.Since, err = parseSince(*since, p.Clock.Now())
		if err != nil {
			return err
		}
		if *follow {
			return p.followAudit(ctx, a, in.Since, *asJSON)
		}
		log, err := a.Operator.Audit(ctx, p.admin(), in)
		if err != nil {
			return err
		}
		rows := [][]string{{"WHEN", "WHO", "DID", "TO", "PARTICULARS"}}
		for _, e := range log.Entries {
			rows = append(rows, auditRow(e))
		}
		return p.printList(*asJSON, log, log.Cursor, rows)
	})
	return cmd
}

func auditRow(e wire.AuditEntry) []string {
	return []string{when(e.At), e.Actor, e.Action, e.Target, strings.Join(e.Particulars(), ", ")}
}

func (p *program) followAudit(ctx context.Context, a *app.App, since time.Time, asJSON bool) error {
	err := a.Operator.FollowAudit(ctx, p.admin(), since, func(e wire.AuditEntry) error {
		if e.At.Before(since.Truncate(time.Millisecond)) { // since may still lie ahead; entries are timed to the millisecond
			return nil
		}
		if asJSON {
			return p.print("%s", wire.Encode(e))
		}
		return p.printTable(auditRow(e))
	})
	if errors.Is(err, context.Canceled) { // that is how it is meant to end
		return nil
	}
	return err
}

// parseSince returns the zero time for an empty text. A time without a zone is local, as the list shows them.
func parseSince(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return notBefore1970(at), nil
		}
	}
	ago, err := wire.ParseDuration(text)
	_, numberErr := strconv.ParseFloat(text, 64)
	if err != nil || numberErr == nil { // a bare 2026 or 24 is hardly meant as seconds
		return time.Time{}, fmt.Errorf("--since: %q is no time: use 2027-03-01T09:30:00Z, 2027-03-01, or a duration such as 24h", text)
	}
	return now.Add(-time.Duration(ago)), nil
}

// notBefore1970 keeps a time in the year 1 from passing for the zero time, which means that none was given.
func notBefore1970(at time.Time) time.Time {
	if at.Unix() < 0 {
		return time.Unix(0, 0)
	}
	return at
}
