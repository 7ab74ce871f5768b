package cli

import (
	"context"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

// await returns the status once the request has ended. It outlasts a dropped connection and a restart of the server.
func (a *asking) await(ctx context.Context, b backend, id string) (wire.Status, error) {
	const retryAfter = time.Second
	watched := isTerminal(a.Stderr)
	in := wire.StatusInput{Target: wire.Target{RequestID: id}, Receipt: a.receipt != ""}
	switch {
	case a.isCrowd(): // it is looked at once a wait, and its responses are not kept
		a.tell("Waiting. Ctrl+C closes the request for everyone, and links that have not gone by then are never sent.")
		in.Until, in.Limit = wire.UntilEnd, new(1)
	case watched:
		a.tell("Waiting. Press Ctrl+C to close the request.")
	}
	var progress string
	var responses []wire.Response
	told := map[string]bool{}
	for failing := false; ; {
		asked := time.Now()
		status, err := b.Status(fault.BeginCall(ctx), in)
		if err == nil && status.Ended() && (a.isCrowd() || !status.More) {
			status, err = withAllPeople(ctx, b, status)
		}
		switch {
		case ctx.Err() != nil:
			return status, ctx.Err()
		case fault.Is(err, fault.Unavailable) && !failing:
			a.tell("%v Still waiting.", err)
		case err != nil && !fault.Is(err, fault.Unavailable):
			return status, err
		}
		if a.isCrowd() || err != nil {
			status.Responses, status.More = nil, false
		}
		if a.isCrowd() && watched && err == nil && responded(status.Overview) != progress {
			progress = responded(status.Overview)
			a.tell("%s have responded.", progress)
		}
		responses = append(responses, status.Responses...)
		for _, r := range status.Responses {
			if watched {
				a.tell("%s %s (%s).", harmless(who(r.Name, r.Email, "Someone")), shownDecision(r), responded(status.Overview))
			}
		}
		a.tellOfFailedCodes(status.Pending, told)
		failing = err != nil
		if !failing && status.Ended() && !status.More {
			status.Responses = responses
			return status, nil
		}
		if failing || in.Wait > 0 && len(status.Responses) == 0 { // a server that is stopping answers at once
			select {
			case <-ctx.Done():
			case <-time.After(retryAfter - time.Since(asked)):
			}
		}
		if !failing {
			in.Cursor, in.Wait = status.Cursor, wire.MaxWaitSeconds
		}
	}
}

// tellOfFailedCodes warns once of each approver who cannot confirm, and notes them in told.
func (a *asking) tellOfFailedCodes(pending []wire.Pending, told map[string]bool) {
	for _, p := range pending {
		if p.CodeStatus == wire.EmailFailed && !told[p.RecipientID] {
			told[p.RecipientID] = true
			a.tell("Warning: the code for %s could not be sent, so they cannot confirm.", harmless(p.Email))
		}
	}
}
