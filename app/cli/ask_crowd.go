package cli

import (
	"context"
	"fmt"
	"strings"

	"sayso/app/wire"
)

// mostListed is how many of a sheet's people are still printed one by one.
const mostListed = 50

// isCrowd reports whether there are so many people that the command sums them up, where it would list them.
// Without a sheet, as in a revision, it lists as many as an approval can have, since scripts read that list.
func (a *asking) isCrowd() bool {
	return a.asked > wire.MaxApprovers || a.listing.list != nil && len(a.listing.list.People) > mostListed
}

// deliveries counts people by what has become of their link.
type deliveries struct{ sent, waiting, failed, undelivered int }

func deliveriesOf(people []wire.Pending) (d deliveries) {
	for _, p := range people {
		switch best := p.Best(); {
		case best == wire.EmailSent:
			d.sent++
		case best.OnItsWay():
			d.waiting++
		case best.Undeliverable():
			d.failed++
		default:
			d.undelivered++
		}
	}
	return d
}

func (d deliveries) String() string {
	var parts []string
	count := func(n int, state string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, state))
		}
	}
	count(d.sent, "sent")
	count(d.waiting, "waiting to be sent")
	count(d.failed, "not deliverable")
	count(d.undelivered, "for you to pass on")
	return strings.Join(parts, ", ")
}

// announceCrowd says how the links stand, and which commands go on from here.
func (a *asking) announceCrowd(status wire.Status) {
	d := deliveriesOf(status.Pending)
	a.tell("Asked %d people in %s, until %s.", status.Counts.Asked, status.RequestID, when(status.ExpiresAt))
	if len(status.Pending) > 0 {
		a.tell("Links: %s.", d)
	}
	command := func(purpose, name, flags string) {
		if a.url != "" {
			flags += " --url " + a.url
		}
		a.tell("  %-28s sayso requests %s %s %s", purpose, name, status.RequestID, flags)
	}
	if d.failed+d.undelivered > 0 && a.links == "" {
		command("The links, for a mail merge:", "links", "--output links.csv")
	}
	command("The answers, summed up:", "show", "--summary")
	command("Every answer:", "export", "--output answers.csv")
}

// crowdStatus is what the command ends with.
func (a *asking) crowdStatus(ctx context.Context, b backend) (wire.Status, error) {
	status, err := briefStatus(ctx, b, a.requestID, a.receipt != "")
	if err != nil || !status.Ended() {
		return status, err
	}
	return status, a.tellWhoWasNotReached(ctx, b)
}

// briefStatus has the tallies in place of people and responses.
func briefStatus(ctx context.Context, b backend, id string, receipt bool) (wire.Status, error) {
	status, err := b.Status(ctx, wire.StatusInput{Target: wire.Target{RequestID: id}, Limit: new(1), Summary: true, Receipt: receipt})
	status.More = len(status.Responses) > 0
	status.Responses, status.Cursor, status.Pending, status.Upcoming = nil, "", nil, nil
	return withoutPendingCursor(status), err
}
