package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/doctor"
	"sayso/app/wire"
)

// diagnosis is what sayso doctor --json prints.
type diagnosis struct {
	OK     bool             `json:"ok"`
	Checks []doctor.Finding `json:"checks"`
}

func (p *program) doctor() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check this installation, and say how to mend what is wrong",
		Long: "Check the settings, the data directory and its free space, the database, the jobs, that base_url reaches\n" +
			"this very instance, its certificate, the mail server, each other channel, and each gate's upstream.\n" +
			"Run it beside the server, with the same settings.\n\n" +
			"It changes no data. It exits 1 if a check fails, and 0 if there are only warnings.",
		Example: "  sayso doctor\n  sayso doctor --send-to you@example.org",
		Args:    needs,
	}
	sendTo := cmd.Flags().String("send-to", "", "also send a test to this `address`, by mail and on each other channel")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		_, address, ok := wire.ParseAddress(*sendTo)
		if !ok && *sendTo != "" {
			return fmt.Errorf("--send-to: %q is no email address", *sendTo)
		}
		result := diagnosis{OK: true}
		var unprinted error
		err := p.examine(cmd.Context(), address, func(f doctor.Finding) {
			result.OK, result.Checks = result.OK && f.Status != doctor.Fail, append(result.Checks, f)
			if !*asJSON && cmd.Context().Err() == nil {
				unprinted = cmp.Or(unprinted, p.printFinding(f))
			}
		})
		err = cmp.Or(err, unprinted, cmd.Context().Err())
		if err == nil && *asJSON {
			err = p.printJSON(result)
		}
		if err == nil && !result.OK {
			return exitCode(1)
		}
		return err
	}
	return cmd
}

func (p *program) examine(ctx context.Context, sendTo string, found func(doctor.Finding)) error {
	c, log, err := p.settings(ctx, slog.LevelError)
	if err != nil {
		found(doctor.Unloadable(err))
		return nil
	}
	undo, err := actAsOwner(c.DataDir) // what counts is what the service can read
	if err != nil {
		return err
	}
	app.Examine(ctx, c, app.Options{Clock: p.Clock, Log: log}, sendTo, found)
	return undo()
}

func (p *program) printFinding(f doctor.Finding) error {
	lines := strings.Split(f.Detail, "\n")
	if f.Mend != "" {
		lines = append(lines, "→ "+f.Mend)
	}
	for i := range lines {
		lines[i] = harmless(lines[i]) // other servers' words are in them
	}
	status := string(f.Status)
	if f.Status == doctor.Fail {
		status = "FAIL"
	}
	head := fmt.Sprintf("%-4s  %-14s  ", status, f.Check)
	return p.print("%s%s", head, strings.Join(lines, "\n"+strings.Repeat(" ", len(head))))
}
