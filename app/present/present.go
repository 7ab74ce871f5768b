// Package present gives an agent the results of operations: cut to the size that it can read, and with `next`, which says what to do now.
package present

import (
	"cmp"
	"context"
	"slices"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/notify"
	"sayso/app/results"
	"sayso/app/search"
	"sayso/app/usage"
	"sayso/app/wire"
)

// Presenter calls operations for one caller. A door keeps one, and copies it to set what differs between its calls.
type Presenter struct {
	Ask     *ask.Service
	Results *results.Service
	Search  *search.Service
	Notify  *notify.Service
	Usage   *usage.Service
	// OnlyStandbys reports whether the links are served only by processes that end with their agents.
	OnlyStandbys func() bool

	// Room is how many bytes a result may have, or 0 for any number.
	Room int
	// Client is the name that an MCP client gives itself.
	Client   string
	Progress ask.Progress // may be nil
}

// Create makes a request, and says how its links reach their people.
func (pr Presenter) Create(ctx context.Context, p identity.Principal, in wire.CreateInput) (wire.Created, error) {
	out, err := pr.Ask.Create(ctx, p, in)
	if err != nil {
		return wire.Created{}, err
	}
	out.Next = nextAfterCreate(&out)
	if !out.Status.Final() {
		out.Next += pr.howLongLinksWork()
	}
	pr.fitCreated(&out)
	if out.PendingCursor != "" {
		out.Next += nextForMoreLinks
	}
	return out, nil
}

// Preview shows what a request would look like.
func (pr Presenter) Preview(ctx context.Context, p identity.Principal, in wire.CreateInput) (wire.Preview, error) {
	out, err := pr.Ask.Preview(ctx, p, in)
	out.Next = nextAfterPreview
	pr.fitPreview(&out)
	return out, err
}

// Status returns how a request stands, or else a stretch of one value that was cut.
func (pr Presenter) Status(ctx context.Context, p identity.Principal, in wire.StatusInput) (wire.Status, error) {
	if in.WantsPart() {
		return pr.part(ctx, p, in)
	}
	status, err := pr.Ask.Status(ctx, p, in, pr.Progress)
	if fault.Is(err, fault.NotFound) {
		return pr.explainMissing(ctx, p, in, err)
	}
	return pr.finish(status, err)
}

// Update changes an open request, and returns its status.
func (pr Presenter) Update(ctx context.Context, p identity.Principal, in wire.UpdateInput) (wire.Status, error) {
	status, err := pr.finish(pr.Ask.Update(ctx, p, in))
	if len(status.Links) > 0 && !status.Ended() {
		status.Next += pr.howLongLinksWork()
	}
	return status, err
}

// Close ends or erases a request, and returns its status.
func (pr Presenter) Close(ctx context.Context, p identity.Principal, in wire.CloseInput) (wire.Status, error) {
	return pr.finish(pr.Ask.Close(ctx, p, in))
}

func (pr Presenter) finish(status wire.Status, err error) (wire.Status, error) {
	if err != nil {
		return wire.Status{}, err
	}
	trouble := cmp.Or(troubleOf(slices.Concat(status.Pending, status.Unreached)), lateStandIn(&status)) // before some are cut
	pr.fitStatus(&status)
	status.Next = nextAfterStatus(&status, trouble)
	return status, nil
}

// List returns a page of the caller's requests.
func (pr Presenter) List(ctx context.Context, p identity.Principal, in wire.ListInput) (wire.List, error) {
	out, err := pr.Search.List(ctx, p, in)
	pr.fitList(&out)
	out.Next = nextAfterList(&out, in)
	return out, err
}

// Remind sends reminders, and says who got none and why.
func (pr Presenter) Remind(ctx context.Context, p identity.Principal, in wire.RemindInput) (wire.Reminded, error) {
	out, err := pr.Notify.Remind(ctx, p, in)
	pr.fitReminded(&out)
	out.Next = nextAfterRemind(&out)
	return out, err
}

// SendFeedback keeps an agent's word for the operator.
func (pr Presenter) SendFeedback(ctx context.Context, p identity.Principal, in wire.FeedbackInput) (wire.Noted, error) {
	return wire.Noted{Received: true, Next: nextAfterFeedback}, pr.Usage.SendFeedback(ctx, p, pr.Client, in)
}

// AfterChat returns the result of creating a request, with whatever has come of putting it in the chat.
func (pr Presenter) AfterChat(ctx context.Context, p identity.Principal, requestID string, dismissed bool) (wire.Created, error) {
	status, err := pr.Status(ctx, p, wire.StatusInput{Target: wire.Target{RequestID: requestID}, Limit: new(1)})
	out := wire.Created{
		RequestID: status.RequestID, Status: status.Status, ExpiresAt: status.ExpiresAt,
		Verdict: status.Verdict, Unverified: status.Unverified, Note: status.Note, Responses: status.Responses, Next: status.Next,
	}
	if !status.Ended() && len(status.Pending) > 0 {
		person := status.Pending[0]
		out.Links = []wire.Link{{RecipientID: person.RecipientID, Name: person.Name, URL: person.URL, Email: person.EmailStatus, Reach: person.Reach}}
		out.Next = nextAfterChat(dismissed) + pr.howLongLinksWork()
	}
	return out, err
}
