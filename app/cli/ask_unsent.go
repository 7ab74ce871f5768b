package cli

import (
	"context"

	"sayso/app"
)

// tellWhatIsLeft is for when this process has stopped serving, and so has stopped sending.
func (a *asking) tellWhatIsLeft(ctx context.Context, sayso *app.App, b backend) error {
	served, err := sayso.Served(ctx)
	if err != nil || served && !sayso.OnlyStandbys() {
		return err
	}
	status, err := statusOfPeople(ctx, b, a.requestID)
	if err != nil || status.Ended() {
		return err
	}
	unsent := deliveriesOf(status.Pending).waiting
	switch {
	case served:
	case sayso.Source().IsShared(): // there, --wait serves no links
		a.tell("Nothing serves the links just now: run sayso serve.")
	default:
		a.tell("Nothing serves the links just now: run sayso serve, or ask with --wait.")
	}
	switch {
	case unsent == 0:
	case served:
		a.tell("Warning: %d of the links have not been sent yet, and go only while the sayso mcp or ask that now serves keeps running. Run sayso serve.", unsent)
	default:
		a.tell("Warning: %d of the links have not been sent yet, and nothing sends them until sayso serve runs. Do not ask again: they are kept.", unsent)
	}
	return nil
}

// tellWhoWasNotReached is for a crowd's request that has ended, after which no link is sent.
func (a *asking) tellWhoWasNotReached(ctx context.Context, b backend) error {
	status, err := statusOfPeople(ctx, b, a.requestID)
	if err != nil {
		return err
	}
	a.tell("%s is %s, and %s have responded.", a.requestID, shownStatus(status.Overview), responded(status.Overview))
	d := deliveriesOf(status.Pending)
	if unreached := len(status.Pending) - d.sent; unreached > 0 {
		a.tell("Warning: Sayso had not sent the link to %d of the others, and will not now. They are listed by sayso requests show %s.", unreached, a.requestID)
	}
	return nil
}
