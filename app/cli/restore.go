package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/disk"
	"sayso/app/operator"
	"sayso/store"
)

func (p *program) restore() *cobra.Command {
	var plannedMove bool
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill an empty data directory or PostgreSQL database from a backup",
		Long: "Fill an empty data directory, or the empty database at database_url, from a backup or a bare sayso.db, or from stdin with -.\n" +
			"Its links, keys and receipts work as before.\n" +
			"Approvals that were open are closed, since they may have been decided after the backup, and admins and OAuth clients sign in again.\n" +
			"If FILE holds no secret.key, that must be in the data directory, or at secret_key_file.\n" +
			"It refuses a damaged file, and a directory or database that holds data or is in use, and then changes nothing.",
		Example: "  sayso restore sayso.tar.gz\n  sayso restore sayso.tar.gz --data-dir ./trial\n  age -d -i key.txt sayso.tar.gz.age | sayso restore -",
		Args:    needs,
		RunE: func(cmd *cobra.Command, args []string) error {
			in := app.RestoreInput{From: p.Stdin, Admin: p.admin(), PlannedMove: plannedMove, Progress: p.progress}
			if args[0] == "-" {
				return p.runRestore(cmd.Context(), in)
			}
			file, err := openBackup(args[0]) // while this is still root, whose file it may be
			if err != nil {
				return fmt.Errorf("nothing was restored: %w", err)
			}
			defer file.Close()
			in.From = file
			return p.runRestore(cmd.Context(), in)
		},
	}
	cmd.Flags().BoolVar(&plannedMove, "keep-approvals", false, "this is a planned move, and Sayso was stopped before the backup: keep open approvals and sign-ins")
	return cmd
}

func openBackup(path string) (*os.File, error) {
	if disk.SizeOf(path+"-wal") > 0 {
		return nil, fmt.Errorf("%[1]s is not the whole database, since its latest writes are in %[1]s-wal: run sayso backup on its directory, and restore that", path)
	}
	return os.Open(path)
}

func (p *program) runRestore(ctx context.Context, in app.RestoreInput) (err error) {
	c, log, err := p.settings(ctx, slog.LevelWarn)
	if err != nil {
		return err
	}
	undo, err := actAsOwner(c.DataDir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, undo()) }()
	source, err := c.Source()
	if err != nil {
		return err
	}
	done, err := app.Restore(ctx, c, app.Options{Clock: p.Clock, Log: log}, in)
	if errors.Is(err, store.ErrUncertain) {
		return fmt.Errorf("%w\nEither all was restored or nothing was: sayso doctor tells which", err)
	}
	if err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	return p.print("Restored the data as of %s into %s.\n%s\n\n%s\n\nStart Sayso with the same base_url as before, then run sayso doctor.",
		when(done.AsOf), source, endedByRestore(done, in.PlannedMove), unknownToRestore(done, in.PlannedMove))
}

func endedByRestore(done operator.Restoration, plannedMove bool) string {
	if plannedMove {
		return "Open approvals and sign-ins were kept. An approval that was decided after that time can be decided again."
	}
	ended := fmt.Sprintf("Open approvals closed, as they may have been decided since: %d. People, admins and OAuth clients must sign in again.", done.Closed)
	if done.Absences > 0 {
		ended += fmt.Sprintf(" People who must name their deputy again: %d.", done.Absences)
	}
	return ended
}

func unknownToRestore(done operator.Restoration, plannedMove bool) string {
	redo := "Do these again before you start it"
	if plannedMove {
		redo = "If it was stopped by then, nothing is left to do. Otherwise do these again before you start it"
	}
	inForce := "none"
	if len(done.KeysInForce) > 0 {
		inForce = strings.Join(done.KeysInForce, ", ")
	}
	return "Sayso cannot know what was done after " + when(done.AsOf) + ". " + redo + ":\n" +
		"  - Keys revoked, rotated or restricted since then work as they did before: sayso keys revoke, rotate, update. In force now: " + inForce + ".\n" +
		"  - People erased and requests deleted since then are back: sayso people erase, sayso requests delete.\n" +
		"Links that were reissued and forms that were closed since then are open again, and opt-outs since then are lost."
}
