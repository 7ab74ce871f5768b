package cli

import (
	"context"
	"io"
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
