package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/disk"
	"sayso/app/retention"
	"sayso/store"
)

func (p *program) purge() *cobra.Command {
	cmd := &cobra.Command{
		Use: "purge", Short: "Delete what is past its retention, now", Args: needs,
		Long: "Delete what is past its retention, now. A running Sayso does this by itself.\n" +
			"The room that deleted data took is used again, so the file does not get smaller without --shrink.",
		Example: "  sayso purge\n  sayso purge --shrink",
	}
	var opts retention.PurgeOptions
	cmd.Flags().BoolVar(&opts.Shrink, "shrink", false, "also make the file as small as its data; Sayso must be stopped")
	cmd.Flags().BoolVar(&opts.TrustClock, "trust-clock", false, "also delete what is held after a jump of the clock, or a long stop")
	cmd.RunE = p.onData(func(ctx context.Context, a *app.App, _ []string) error {
		database := filepath.Join(a.DataDir(), store.FileName)
		before := disk.SizeOf(database)
		hold, err := a.Purge(ctx, p.admin(), opts)
		if err != nil {
			return err
		}
		if opts.Shrink {
			p.tell("The database went from %s to %s.", disk.Size(before), disk.Size(disk.SizeOf(database)))
		}
		if hold.Ahead > 0 {
			ahead, _ := hold.Rounded()
			return p.print("Purged in part. The clock has jumped %s ahead, or Sayso was not in use for that long, so what fell due in that time is still stored.\n"+
				"If %s is right, run sayso purge --trust-clock.", ahead, when(p.Clock.Now()))
		}
		return p.print("Purged: nothing that has been deleted can be read from the files.")
	})
	return cmd
}
