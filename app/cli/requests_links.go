package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"sayso/app/report"
	"sayso/app/wire"

	"github.com/spf13/cobra"
)

func (p *program) requestsLinks() *cobra.Command {
	cmd := &cobra.Command{
		Use: "links ID", Short: "Write the links of those who have not responded as CSV, for a mail merge", Args: needs,
		Example: "  sayso requests links req_… --output links.csv",
	}
	output := outputFlag(cmd)
	cmd.RunE = p.onRequests(func(ctx context.Context, b backend, args []string) error {
		status, err := statusOfPeople(ctx, b, args[0])
		switch {
		case err != nil:
			return err
		case status.Ended():
			return fmt.Errorf("%s is %s, so its links no longer work", status.RequestID, status.Status)
		case status.Places != nil:
			return fmt.Errorf("%s has one link for everyone, which sayso requests show prints", status.RequestID)
		}
		return p.writeLinks(*output, status.Pending)
	})
	return cmd
}

func (p *program) writeLinks(path string, people []wire.Pending) error {
	linked := slices.DeleteFunc(slices.Clone(people), func(person wire.Pending) bool { return person.URL == "" })
	if withheld := len(people) - len(linked); withheld > 0 {
		p.tell("%d of the links are left out, since only their approvers get them or the key may no longer ask those people.", withheld)
	}
	return p.writeOutput(path, func(w io.Writer) error {
		_, err := w.Write(report.Links(linked))
		return err
	})
}
