package cli

import (
	"sayso/app"

	"github.com/spf13/cobra"
)

func (p *program) version() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  sayso version",
		Args:    needs,
		RunE:    func(*cobra.Command, []string) error { return p.print("sayso %s", app.Version()) },
	}
}
