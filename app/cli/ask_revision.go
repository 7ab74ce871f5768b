package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sayso/app"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
)

func (a *asking) addRevisionFlags(flags *pflag.FlagSet) {
	flags.StringVar(&a.in.Revises, "revises", "", "follow the request with this `id`, and take from it all that is left out, TITLE too")
	flags.StringArrayVar(&a.in.Editable, "editable", nil, "with --revises, the only field to correct, as a JSON `pointer` such as /street; repeat it for more")
}

// needsTitle lets a revision go without one.
func (a *asking) needsTitle(cmd *cobra.Command, args []string) error {
	if len(args) == 0 && a.in.Revises != "" {
		return nil
	}
	return needs(cmd, args)
}

func (a *asking) composeRevision() error {
	if a.in.Revises == "" && a.in.Editable != nil {
		return errors.New("--editable is for correcting an earlier answer: add --revises")
	}
	if a.in.Revises != "" && !a.approving {
		a.in.Mode = wire.ModeForm // or the command would succeed on an approval that nobody has given, and open a gate
	}
	return nil
}

func (a *asking) reviseLocally(ctx context.Context, sayso *app.App, args []string) error {
	err := a.readSheet(ctx, func(ctx context.Context, id string) (string, error) {
		return sayso.Ask.SchemaToRevise(ctx, identity.Local(), id)
	})
	if err != nil {
		return err
	}
	if a.dryRun {
		return a.printJSON(a.in)
	}
	return a.runLocally(ctx, sayso, args)
}

// explainMode puts in terms of flags that a revision is not of its request's kind.
func (a *asking) explainMode(err error) error {
	faulted := func(pointer string) bool {
		return a.in.Revises != "" && slices.ContainsFunc(fault.From(err).Fields, func(f fault.Field) bool { return f.Pointer == pointer })
	}
	switch {
	case faulted("/mode"):
		return fmt.Errorf("%s is an approval, and so is its revision: add --approval", a.in.Revises)
	case faulted("/approval"):
		return fmt.Errorf("%s is a form, and so is its revision: leave out --approval", a.in.Revises)
	}
	return err
}
