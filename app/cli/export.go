package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"sayso/app/wire"

	"github.com/spf13/cobra"
)

func (p *program) requestsExport() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export ID", Short: "Write a request's responses as CSV or JSON Lines", Args: needs,
		Example: "  sayso requests export req_… --output answers.csv\n  sayso requests export req_… --format jsonl | jq .data",
	}
	var in wire.ExportInput
	cmd.Flags().StringVar((*string)(&in.Format), "format", "", "csv or jsonl (default: jsonl for an --output of that name, else csv)")
	output := outputFlag(cmd)
	cmd.RunE = p.onRequests(func(ctx context.Context, b backend, args []string) error {
		in.SetID(args[0])
		if in.Format == "" && strings.EqualFold(filepath.Ext(*output), "."+string(wire.FormatJSONL)) {
			in.Format = wire.FormatJSONL
		}
		export, err := b.OpenExport(ctx, in)
		if err != nil {
			return err
		}
		advance, finish := p.progress("Exporting")
		defer finish()
		if p.writesToTerminal(*output) {
			advance = nil
		}
		return p.writeOutput(*output, func(w io.Writer) error { return export(w, advance) })
	})
	return cmd
}

func outputFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("output", "o", "", "write to this `file`, which appears only once it is whole (default: standard output)")
}

func isStdout(path string) bool { return path == "" || path == "-" }

func (p *program) writesToTerminal(path string) bool { return isStdout(path) && isTerminal(p.Stdout) }

// writeOutput fills a file that the user named, or standard output.
func (p *program) writeOutput(path string, fill func(io.Writer) error) error {
	switch {
	case p.writesToTerminal(path):
		return fill(tamed{p.Stdout})
	case isStdout(path):
		return fill(p.Stdout)
	}
	return asCaller(func() error { return writeWhole(path, fill) })
}

// writeWhole fills a private file beside path, and gives it that name only if all went well.
func writeWhole(path string, fill func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is no plain file: name one, or redirect standard output", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name()) // which is gone if all went well
	if err := errors.Join(fill(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// tamed writes people's lines to a terminal, which they must not steer.
type tamed struct{ terminal io.Writer }

func (t tamed) Write(text []byte) (int, error) {
	lines := strings.Split(string(text), "\n")
	for i := range lines {
		lines[i] = harmless(lines[i])
	}
	_, err := io.WriteString(t.terminal, strings.Join(lines, "\n"))
	return len(text), err
}
