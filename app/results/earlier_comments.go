package results

import (
	"sayso/app/wire"
	"sayso/store"
)

// DescribeEarlierComment returns what was said of a request before a revised approval.
func DescribeEarlierComment(c store.EarlierComment) wire.EarlierDecision {
	return wire.EarlierDecision{
		Stage: c.Stage, Name: c.Name, Email: c.Email, Decision: wire.Decision(c.Decision), ChangesRequested: c.ChangesRequested,
		Comment: c.Comment, SubmittedAt: c.SubmittedAt, Unverified: c.Unverified,
	}
}
