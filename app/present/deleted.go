package present

import (
	"cmp"
	"context"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
)

// explainMissing answers a status call that found no request. If that was deleted while open, a wait ends as at any other end, and a mere look is told so.
func (pr Presenter) explainMissing(ctx context.Context, p identity.Principal, in wire.StatusInput, notFound error) (wire.Status, error) {
	deletion, err := pr.Results.Deleted(ctx, p, in.RequestID)
	if err != nil || deletion == nil {
		return wire.Status{}, cmp.Or(err, notFound)
	}
	last := deletion.Closed
	if last == nil {
		return wire.Status{}, fault.New(fault.NotFound, "This request had ended, and has been deleted with its responses. How it ended is no longer known.")
	}
	if in.Wait == 0 {
		return wire.Status{}, fault.New(fault.NotFound, "This request has been deleted with its responses, so no answer will come.")
	}
	last.Next = "This request has been deleted with its responses, so no answer will come. Do not go ahead with what depended on it; tell your user."
	return *last, nil
}
