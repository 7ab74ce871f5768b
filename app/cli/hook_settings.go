package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sayso/app/hook"
	"sayso/app/wire"
)

// printSettings prints a client's settings that run this very command, with every path absolute, since a hook runs in the agent's folder.
func (h *hooking) printSettings(cmd *cobra.Command) (err error) {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	timeout := cmp.Or(h.timeout, time.Hour)
	command := []string{self, hookCommand, "--timeout", wire.Duration(timeout).String()}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		switch flag.Name {
		case "print-config", "timeout":
			return
		case "key-file", "config", "data-dir":
			path, pathErr := filepath.Abs(values[0])
			values, err = []string{path}, cmp.Or(err, pathErr)
		}
		for _, value := range values {
			command = append(command, "--"+flag.Name, value)
		}
	})
	if err != nil {
		return err
	}
	h.tell("Merge this into %s.", h.client.SettingsFile())
	if h.client == hook.Codex {
		h.tell("Codex passes over a hook in silence until you have trusted it: do that with /hooks.")
	}
	if h.client == hook.Gemini {
		h.tell("Gemini CLI loads hooks only in a folder that you have trusted.")
	}
	if h.url != "" && h.keyFile == "" {
		h.tell("The agent needs the key in SAYSO_API_KEY, or add --key-file.")
	}
	return h.printJSON(h.client.Settings(command, timeout))
}
