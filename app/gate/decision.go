package gate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sayso/app/config"
	"sayso/app/wire"
	"sayso/render/jsontree"
	"sayso/store"
)

// decision is what people have made of a call.
type decision struct {
	// arguments are those that they approved, or nil if that can no longer be told.
	arguments *jsontree.Value
	edited    bool
	comment   string
	// changesRequested says that it was declined as it stands.
	changesRequested bool
}

// decisionOn reads the responses that brought a call's verdict.
func (s *Service) decisionOn(ctx context.Context, h held) (d decision, err error) {
	var content store.Content
	var responses []store.Response
	err = s.core.Read(ctx, func(tx *store.Tx) (err error) {
		content, err = tx.Content(h.RequestSeq)
		if err != nil {
			return err
		}
		return tx.EachResponse(h.RequestSeq, 0, func(r store.Response) bool {
			if r.Decision == h.request.Verdict {
				responses = append(responses, r)
			}
			return true
		})
	})
	if errors.Is(err, store.ErrNotFound) {
		return d, errDeleted
	}
	var comments []string
	for _, r := range responses {
		if r.Comment != "" {
			comments = append(comments, r.Comment)
		}
		d.changesRequested = d.changesRequested || r.ChangesRequested
	}
	d.comment = strings.Join(comments, "\n")
	if wire.Verdict(h.request.Verdict) == wire.VerdictApproved {
		d.arguments, d.edited = approvedArguments(content, responses)
	}
	return d, err
}

func askedArguments(content store.Content) *jsontree.Value {
	return jsontree.Stored(content.Details).Get("arguments")
}

// approvedArguments returns those that were shown, unless the approver edited them in a form.
func approvedArguments(content store.Content, approvals []store.Response) (arguments *jsontree.Value, edited bool) {
	asked := askedArguments(content)
	differs := func(r store.Response) bool { return !jsontree.Stored(r.Data).Equal(asked) }
	switch {
	case content.Schema == "":
		return asked, false
	case len(approvals) == 0: // the approver has been erased, and any edits with them
		return nil, false
	case !slices.ContainsFunc(approvals, differs):
		return asked, false
	case len(approvals) > 1: // more came to be needed, and they filled in different things
		return nil, false
	}
	return jsontree.Stored(approvals[0].Data), true
}

// mayRunAs holds an approver's edits to the rules. Whoever may approve a refund of 100 cannot make it one of 9,000 that needs others.
func (c *ruled) mayRunAs(d decision) bool {
	if !d.edited {
		return d.arguments != nil
	}
	arguments, err := ParseArguments(d.arguments.JSON())
	if err != nil {
		return false
	}
	ruling := c.gate.Judge(c.key.Name, c.Tool, arguments)
	return ruling.Effect == config.Allow || ruling.Effect == config.Ask && ruling.AsksLike(c.ruling.Asking)
}
