// Package results reads what has come of requests: responses, tallies, exports, files, events and receipts.
package results

import (
	"time"

	"sayso/app/core"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// Service carries out the operations.
type Service struct{ core *core.Core }

// New returns a Service.
func New(c *core.Core) *Service { return &Service{c} }

// Overview returns a request as a list shows it.
func Overview(r *store.Request, h store.Heading, now time.Time) wire.Overview {
	status := lifecycle.StatusOf(r, now)
	counts := wire.Counts{Asked: r.Asked, Answered: r.Answered, Declined: r.Declined, Pending: r.Asked - r.Responses()}
	return wire.Overview{
		RequestID: r.ID, Mode: wire.Mode(r.Mode), Title: h.Title, Status: status, Verdict: lifecycle.VerdictAt(r, status), Unverified: r.Unverified,
		CreatedAt: r.CreatedAt, ExpiresAt: r.ExpiresAt, Metadata: wire.Stored(h.Metadata), Counts: counts, Places: places(r, counts), Position: r.Seq,
		Revises: r.Revises, RevisedBy: r.RevisedBy,
	}
}

// places returns nil unless the request has an open link.
func places(r *store.Request, counts wire.Counts) *wire.Places {
	if !r.Open {
		return nil
	}
	return &wire.Places{Total: counts.Asked, Left: counts.Pending}
}
