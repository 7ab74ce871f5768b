package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"sayso/app/wire"
)

func (a *asking) addDeliveryFlags(flags *pflag.FlagSet) {
	flags.Func("reminders", "when to remind those who are silent, as `durations` such as 1d,3d; or none (default one, halfway)", a.addReminders)
	flags.StringVar(&a.links, "links", "", "write everyone's link to this CSV `file`, for a mail merge; - writes it to stdout, in place of the status")
	flags.StringVar(&a.in.IdempotencyKey, "idempotency-key", "", "any `text`; the same command with the same key gets its first request again, and asks nobody twice")
}

func (a *asking) addReminders(list string) error {
	if strings.EqualFold(list, "none") {
		a.in.Reminders = []wire.Duration{}
		return nil
	}
	for item := range strings.SplitSeq(list, ",") {
		after, err := wire.ParseDuration(item)
		if err != nil {
			return err
		}
		a.in.Reminders = append(a.in.Reminders, after)
	}
	return nil
}

// checkLinksFile finds out before anyone is asked whether --links can be written.
func (a *asking) checkLinksFile() error {
	if a.links == "" || a.links == "-" {
		return nil
	}
	target, targetErr := os.Lstat(a.links)
	source, sourceErr := os.Stat(a.listing.path)
	switch {
	case targetErr != nil:
	case !target.Mode().IsRegular():
		return fmt.Errorf("--links: %s is no plain file; name one, or - for stdout", a.links)
	case sourceErr == nil && os.SameFile(source, target):
		return errors.New("--links would replace the file of --recipients: name another")
	}
	if err := checkWritable(a.links); err != nil {
		return fmt.Errorf("--links: cannot write %s: %w", a.links, errors.Unwrap(err))
	}
	return nil
}
