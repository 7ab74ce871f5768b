package cli

import (
	"github.com/spf13/cobra"

	"sayso/app/keyring"
)

func (p *program) secretKey() *cobra.Command {
	return &cobra.Command{
		Use:   "secret-key",
		Short: "Print a new random secret, for secret_key_file",
		Long: "Print a new random secret, for secret_key_file. It reads and changes nothing.\n" +
			"It is for a new data directory: data that exists can be read only with the secret that it was made with.",
		Example: "  (umask 077; set -C; sayso secret-key > /etc/sayso/secret.key)",
		Args:    needs,
		RunE:    func(*cobra.Command, []string) error { return p.print("%s", keyring.NewSecret()) },
	}
}
