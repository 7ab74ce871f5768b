package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/backup"
	"sayso/app/disk"
	"sayso/app/identity"
)

func (p *program) backup() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Write the database and secret.key to one private file",
		Long: "Write the database and secret.key to one private file, or to stdout with -. Sayso can go on serving.\n" +
			"The file is checked before it appears, or replaces an earlier backup. It is not encrypted, and holds no settings.",
		Example: "  sayso backup sayso.tar.gz\n  sayso backup - | age -r age1… > sayso.tar.gz.age",
		Args:    needs,
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := p.takeBackup(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			// Only now is the data opened, and so migrated: a backup must work on a full disk, and before an upgrade.
			note := func(ctx context.Context, a *app.App, _ []string) error {
				return a.Operator.Note(ctx, p.admin(), identity.Backup, target)
			}
			if err := p.with(false, slog.LevelError, note)(cmd, args); err != nil {
				return fmt.Errorf("the backup is written and sound, but is not in the audit log: %s", err.Error())
			}
			if args[0] == "-" {
				return nil
			}
			return p.print("Backed up to %s (%s), and checked. It holds every answer and secret.key, so keep it private.", target, disk.Size(disk.SizeOf(target)))
		},
	}
}

// takeBackup returns where the backup went.
func (p *program) takeBackup(ctx context.Context, file string) (target string, err error) {
	c, _, err := p.settings(ctx, slog.LevelWarn)
	if err != nil {
		return "", err
	}
	if err := app.FindData(c.DataDir); err != nil {
		return "", err
	}
	if file == "-" {
		target, err = "stdout", p.streamBackup(ctx, c.DataDir)
	} else if target, err = filepath.Abs(file); err == nil {
		// Root stays root, to write where it likes. SQLite gives the files that it adds to the database's owner.
		err = backup.ToFile(ctx, c.DataDir, target, p.Clock.Now(), p.progress)
	}
	if err != nil {
		return "", fmt.Errorf("no backup was made: %w", err)
	}
	return target, nil
}

func (p *program) streamBackup(ctx context.Context, dataDir string) error {
	if isTerminal(p.Stdout) {
		return errors.New("stdout is a terminal: redirect it, or name a file")
	}
	undo, err := actAsOwner(dataDir)
	if err != nil {
		return err
	}
	return errors.Join(backup.ToStream(ctx, dataDir, p.Stdout, p.Clock.Now(), p.progress), undo())
}
