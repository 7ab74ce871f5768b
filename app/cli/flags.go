package cli

import (
	"github.com/spf13/cobra"
)

func jsonFlag(cmd *cobra.Command) *bool { return cmd.Flags().Bool("json", false, "print JSON") }

func yesFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().BoolP("yes", "y", false, "do not ask first")
}

// pageFlags adds --cursor and --limit, and returns the limit.
func pageFlags(cmd *cobra.Command, cursor *string) *int {
	cmd.Flags().StringVar(cursor, "cursor", "", "go on from an earlier list")
	return cmd.Flags().Int("limit", 50, "how many to list")
}
