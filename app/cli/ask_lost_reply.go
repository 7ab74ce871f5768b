package cli

import (
	"context"
	"errors"
	"fmt"
	"net"

	"sayso/app/fault"
)

// explainLostReply says whether a create that was cut short has asked anyone, so that nobody is asked twice.
func (a *asking) explainLostReply(err error) error {
	failure, isOfNetwork := errors.AsType[*net.OpError](err)
	neverConnected := isOfNetwork && failure.Op == "dial"
	switch {
	case a.url == "" && errors.Is(err, context.Canceled):
		return errors.New("interrupted before anyone was asked")
	case a.url == "" && fault.From(err).Uncertain:
		return errors.New("the database was lost while saving, so the request may have been made: before you ask again, see sayso requests list")
	case a.url == "" || !fault.Is(err, fault.Unavailable) || neverConnected:
		return err
	case a.in.IdempotencyKey != "":
		return fmt.Errorf("%w The request may have been made: repeat this command, which asks nobody twice, or see sayso requests list --url %s", err, a.url)
	}
	return fmt.Errorf("%w The request may have been made: before you ask again, see sayso requests list --url %s", err, a.url)
}
