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
			"The file is checked before it appears, or replaces an earlier backup. It holds no settings, and can be restored to SQLite or to PostgreSQL.\n" +
			"Whoever has it can read everything. If secret_key_file is set, the secret is left out, and you keep a copy of that yourself.",
		Example: "  sayso backup sayso.tar.gz\n  sayso backup - | age -r age1… > sayso.tar.gz.age",
		Args:    needs,
		RunE: func(cmd *cobra.Command, args []string) error {
			target, data, err := p.takeBackup(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if outdated, _ := app.IsOutdated(cmd.Context(), data.Source); outdated { // opening it says what else is wrong
				p.tell("Backed up to %s, and checked. The data is of an earlier release and stays so: this is not in its audit log.\n"+
					"Release 1's data is not encrypted, with or without secret.key, so keep the backup private.", target)
				return nil
			}
			// Only now is the data opened, since a backup must work on a full disk.
			note := func(ctx context.Context, a *app.App, _ []string) error {
				return a.Operator.Note(ctx, p.admin(), identity.Backup, target)
			}
			if err := p.with(false, slog.LevelError, note)(cmd, args); err != nil {
				return fmt.Errorf("the backup is written and sound, but is not in the audit log: %s", err.Error())
			}
			return p.reportBackup(args[0], target, data)
		},
	}
}

// takeBackup returns where the backup went, and what it is of. Root stays root, to
// write where it likes: SQLite gives the files that it adds to the database's owner.
func (p *program) takeBackup(ctx context.Context, file string) (target string, data backup.Data, err error) {
	c, _, err := p.settings(ctx, slog.LevelWarn)
	if err != nil {
		return "", data, err
	}
	source, err := app.FindData(ctx, c)
	if err != nil {
		return "", data, err
	}
	data = app.DataOf(c, source)
	if file == "-" {
		return "stdout", data, p.streamBackup(ctx, data)
	}
	target, err = filepath.Abs(file)
	if err != nil {
		return "", data, err
	}
	if err := backup.ToFile(ctx, data, target, p.Clock.Now(), p.progress); err != nil {
		return "", data, fmt.Errorf("no backup was made: %w", err)
	}
	return target, data, nil
}

func (p *program) streamBackup(ctx context.Context, data backup.Data) error {
	if isTerminal(p.Stdout) {
		return errors.New("no backup was made: stdout is a terminal: redirect it, or name a file")
	}
	if err := backup.ToStream(ctx, data, p.Stdout, p.Clock.Now(), p.progress); err != nil {
		return fmt.Errorf("no backup was made, and whatever went to stdout is of no use: %w", err)
	}
	return nil
}

func (p *program) reportBackup(file, target string, data backup.Data) error {
	holds := "It holds every answer and secret.key, so keep it private."
	if data.SecretApart {
		holds = fmt.Sprintf("It leaves out secret.key, and cannot be restored without it: keep a copy of %s somewhere else.", data.SecretPath)
	}
	if file != "-" {
		return p.print("Backed up to %s (%s), and checked. %s", target, disk.Size(disk.SizeOf(target)), holds)
	}
	if !data.SecretApart {
		return nil
	}
	return p.onStderr().print("Backed up to stdout. %s", holds)
}
