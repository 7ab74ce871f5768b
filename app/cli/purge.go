package cli

import (
	"context"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/disk"
	"sayso/app/retention"
)

func (p *program) purge() *cobra.Command {
	cmd := &cobra.Command{
		Use: "purge", Short: "Delete what is past its retention, now", Args: needs,
		Long: "Delete what is past its retention, now. A running Sayso does this by itself.\n" +
			"The room that deleted data took is used again, so the database does not get smaller without --shrink.",
		Example: "  sayso purge\n  sayso purge --shrink",
	}
	var opts retention.PurgeOptions
	cmd.Flags().BoolVar(&opts.Shrink, "shrink", false, "also make the database as small as its data; Sayso must be stopped")
	cmd.Flags().BoolVar(&opts.TrustClock, "trust-clock", false, "also delete what is held after a jump of the clock, or a long stop")
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, _ []string) error {
		before, err := a.Size(ctx)
		if err != nil {
			return err
		}
		hold, err := a.Purge(ctx, p.admin(), opts)
		if err != nil {
			return err
		}
		if opts.Shrink {
			after, err := a.Size(ctx)
			if err != nil {
				return err
			}
			p.tell("The database went from %s to %s.", disk.Size(before), disk.Size(after))
		}
		if hold.Ahead > 0 {
			ahead, _ := hold.Rounded()
			return p.print("Purged in part. The clock has jumped %s ahead, or Sayso was not in use for that long, so what fell due in that time is still stored.\n"+
				"If %s is right, run sayso purge --trust-clock.", ahead, when(p.Clock.Now()))
		}
		if a.Source().IsShared() {
			return p.print("Purged, and the table of keys is written anew. PostgreSQL may still have the keys to deleted data in its WAL, standbys and backups.")
		}
		return p.print("Purged: nothing that has been deleted can be read from the files.")
	})
	return cmd
}
