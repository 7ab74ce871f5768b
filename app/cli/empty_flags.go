package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// clearsSetting annotates a flag whose empty value means something.
const clearsSetting = "clears-setting"

// refuseEmptyFlags keeps a variable that is not set from passing for a flag that was left out:
// --url "" would mean local data, and --allow-recipients "" a key that may ask anybody.
// It reads the arguments again, since a list keeps no trace of an empty item.
func (p *program) refuseEmptyFlags(cmd *cobra.Command, _ []string) error {
	if cmd.DisableFlagParsing {
		return nil
	}
	return cmd.Flags().ParseAll(p.Args, func(flag *pflag.Flag, value string) error {
		if value == "" && flag.Annotations[clearsSetting] != nil {
			return nil
		}
		if flag.Value.Type() == "stringSlice" {
			value = strings.ReplaceAll(value, ",", "")
		}
		if strings.TrimSpace(value) == "" {
			return fmt.Errorf("--%s is empty: give it a value, or leave it out", flag.Name)
		}
		return nil
	})
}

// letClear lets an empty value of these flags through, but not one of only spaces or commas.
func letClear(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flags().Lookup(name).Annotations = map[string][]string{clearsSetting: {"true"}}
	}
}
