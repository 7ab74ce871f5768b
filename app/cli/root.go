// Package cli is Sayso's commands, a file each.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"strings"

	"sayso/app"
	"sayso/app/config"
	"sayso/app/fault"

	"github.com/jonboulle/clockwork"
	"github.com/spf13/cobra"
)

// Process is what a command gets from the system.
type Process struct {
	Args, Env      []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Clock          clockwork.Clock
}

// exitCode ends a command that has already said why.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// program is what all commands share.
type program struct {
	Process
	env  map[string]string
	root *cobra.Command
}

// Run runs the command in p.Args, and returns its exit code.
func Run(ctx context.Context, process Process) int {
	p := &program{Process: process, env: map[string]string{}, root: &cobra.Command{
		Use:           "sayso",
		Short:         "Ask a person for something by link, and get validated JSON back",
		Example:       "  sayso ask \"Where should we ship it?\" --wait\n  sayso serve",
		Version:       app.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}}
	for _, entry := range p.Env {
		name, value, _ := strings.Cut(entry, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		p.env[name] = value
	}
	flags := p.root.PersistentFlags()
	flags.String("config", "", "the YAML `file` of settings (SAYSO_CONFIG)")
	flags.String("data-dir", "", "the `directory` of the database and secret.key")
	flags.String("listen", "", "the `address` to serve on (default "+config.DefaultListen+")")
	flags.String("base-url", "", "the `URL` at which people reach this server")
	flags.String("log-format", "", "text or json")
	flags.String("log-level", "", "debug, info, warn or error")
	p.root.AddCommand(
		p.serve(), p.mcp(), p.ask(), p.verify(), p.gate(), p.hook(), p.gates(), p.keys(),
		p.requests(), p.deliveries(), p.people(), p.purge(), p.reports(), p.audit(), p.stats(),
		p.dashboard(), p.backup(), p.restore(), p.secretKey(), p.doctor(), p.healthcheck(), p.version(),
	)
	p.root.PersistentPreRunE = p.refuseEmptyFlags
	p.root.SetArgs(append([]string{}, p.Args...)) // with nil, cobra would read os.Args
	p.root.SetIn(p.Stdin)
	p.root.SetOut(p.Stdout)
	p.root.SetErr(p.Stderr)
	p.root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee %s --help", err, cmd.CommandPath())
	})
	ran, err := p.root.ExecuteContextC(fault.BeginCall(ctx))
	if err != nil && p.isHook(ran) {
		return p.block(err)
	}
	return p.exitWith(err)
}

// settings loads the settings and sets up the log. Commands with output of
// their own pass a quiet level, which holds unless log.level is set.
func (p *program) settings(ctx context.Context, level slog.Level) (config.Config, *slog.Logger, error) {
	flags := p.root.PersistentFlags()
	sources := config.Sources{File: flags.Lookup("config").Value.String(), Env: p.env, Flags: map[string]string{}}
	for _, path := range []string{"data_dir", "listen", "base_url", "log.format", "log.level"} {
		if flag := flags.Lookup(config.FlagName(path)); flag.Changed {
			sources.Flags[path] = flag.Value.String()
		}
	}
	c, err := config.Load(sources)
	if err != nil {
		return c, nil, err
	}
	if c.Log.Level != slog.LevelInfo {
		level = c.Log.Level
	}
	options := &slog.HandlerOptions{Level: level}
	log := slog.New(slog.NewTextHandler(p.Stderr, options))
	if c.Log.Format == "json" {
		log = slog.New(slog.NewJSONHandler(p.Stderr, options))
	}
	for _, warning := range c.Warnings {
		log.WarnContext(ctx, warning)
	}
	return c, log, nil
}

// action is the work of a command on an open data directory.
type action func(ctx context.Context, a *app.App, args []string) error

// onData runs an action on data that exists.
func (p *program) onData(do action) func(*cobra.Command, []string) error {
	return p.with(false, slog.LevelWarn, do)
}

func (p *program) with(create bool, level slog.Level, do action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		c, log, err := p.settings(cmd.Context(), level)
		if err != nil {
			return err
		}
		undo, err := actAsOwner(c.DataDir)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, undo()) }()
		a, err := app.Open(cmd.Context(), c, app.Options{Create: create, Clock: p.Clock, Log: log})
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, a.Close()) }()
		return do(cmd.Context(), a, args)
	}
}

// group returns a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	for _, sub := range commands {
		first, _, _ := strings.Cut(sub.Example, "\n")
		cmd.Example = strings.TrimPrefix(cmd.Example+"\n"+first, "\n")
	}
	cmd.AddCommand(commands...)
	return cmd
}

// needs takes exactly the arguments that a command's Use names.
func needs(cmd *cobra.Command, args []string) error {
	if len(args) != len(strings.Fields(cmd.Use))-1 {
		return fmt.Errorf("usage: %s (put quotes around an argument with spaces)\nSee %s --help", cmd.UseLine(), cmd.CommandPath())
	}
	return nil
}
