package cli

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"sayso/app/receipt"
	"sayso/app/wire"
)

func (p *program) verify() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify FILE",
		Short: "Check an approval's receipt, offline",
		Long: "Check an approval's receipt, offline, and print its jti. It exits 0 only if the\n" +
			"verdict is approved and all that the flags demand holds. Act once for each jti.\n" +
			"FILE is the bare receipt, or the saved body of a receipt, a status or an event.",
		Example: "  sayso verify receipt.jws --jwks jwks.json --details deploy.json --approver ops@example.com",
		Args:    needs,
	}
	var d receipt.Demands
	flags := cmd.Flags()
	jwks := flags.String("jwks", "", "the `file` of the server's public keys, from /.well-known/jwks.json (required)")
	approvers := flags.StringSlice("approver", nil, "an `address` whose approval counts, or group:NAME from the setting groups; repeat it for more (required)")
	details := flags.String("details", "", "a JSON `file` with the action about to be done (required if the receipt has details)")
	attachments := flags.StringArray("attachment", nil, "a `file` that must be one of the receipt's attachments, byte for byte; repeat it for more")
	maxAge := flags.String("max-age", "24h", "how old the verdict may be")
	flags.IntVar(&d.MinApprovals, "min-approvals", 1, "how many of the approvers must have approved")
	flags.BoolVar(&d.AllowUnverified, "allow-unverified", false, "count approvals that were not confirmed by a code or a sign-in")
	flags.BoolVar(&d.RequireSSO, "require-sso", false, "count only approvals that were confirmed by single sign-on")
	flags.BoolVar(&d.AllowEdited, "allow-edited", false, "accept an approval that changed prefilled values")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *jwks == "" || len(*approvers) == 0 || d.MinApprovals < 1 {
			return errors.New("give --jwks, at least one --approver, and a --min-approvals of 1 or more")
		}
		addresses, err := p.approversIn(cmd.Context(), *approvers)
		if err != nil {
			return err
		}
		d.Approvers = addresses
		age, err := wire.ParseDuration(*maxAge)
		if err != nil {
			return fmt.Errorf("--max-age: %w", err)
		}
		d.Now, d.MaxAge = p.Clock.Now(), time.Duration(age)
		d.JWKS, err = p.readJSON("--jwks", *jwks)
		if err != nil {
			return err
		}
		d.Details, err = p.readJSON("--details", *details)
		if err != nil {
			return err
		}
		for _, path := range *attachments {
			file, err := hashFile(path)
			if err != nil {
				return fmt.Errorf("--attachment: %w", err)
			}
			d.Attachments = append(d.Attachments, file)
		}
		signed, err := p.readFile(args[0])
		if err != nil {
			return err
		}
		verified, err := receipt.Verify(string(signed), d)
		if err != nil {
			return err
		}
		for _, a := range d.Unchecked(verified) {
			p.tell("The approval came with %q, which no --attachment has checked.", a.Name)
		}
		return p.print("%s", verified.RequestID)
	}
	return cmd
}

func hashFile(path string) (receipt.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return receipt.File{}, err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return receipt.File{Path: path, SHA256: hex.EncodeToString(sum.Sum(nil))}, err
}
