package operator

import (
	"context"
	"errors"
	"math"
	"slices"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

// Dossier is what an admin is shown of a request, but for its responses. Its links are
// those of a status, so it holds none that go only by mail.
type Dossier struct {
	wire.Overview
	URL               string
	Pending, Upcoming []wire.Pending
	PendingCursor     string // for the page of Pending after this one
	Webhook           *wire.Webhook
	Request           store.Request
	Content           store.Content
	KeyID             string
	CanDeliver        bool
	Timeline          []Step
	Reports           []wire.Report // the newest few

	// Of an approval: how many must approve in each stage, and whether any of its people need a code or have a link that is theirs alone.
	Needed                []int
	Stage                 int // 0 unless it has stages or stand-ins
	NeedsCode, HidesLinks bool
	NeedsSSO              bool

	Attachments []wire.Attachment
}

// Inspect returns a request's dossier, with the page of pending people that follows a cursor. Its cost does not grow with the responses.
func (s *Service) Inspect(ctx context.Context, p identity.Principal, id, pendingCursor string) (out Dossier, err error) {
	status, err := s.ask.Status(ctx, p, wire.StatusInput{Target: wire.Target{RequestID: id}, Limit: new(1), PendingCursor: pendingCursor}, nil)
	if err != nil {
		return out, err
	}
	out = Dossier{Overview: status.Overview, URL: status.URL, Pending: status.Pending, Upcoming: status.Upcoming, Stage: status.Stage, Webhook: status.Webhook}
	out.Attachments, out.PendingCursor = status.Attachments, status.PendingCursor
	err = identity.Do(ctx, s.core, p, identity.RequestsInspect, func(act *identity.Act) error {
		r, err := lifecycle.Find(s.core, act, id)
		if err != nil {
			return err
		}
		site, siteErr := act.Tx.Site()
		content, contentErr := act.Tx.Content(r.Seq)
		reports, reportsErr := act.Tx.ReportsOf(r.ID, math.MaxInt64, timelineEach)
		for _, report := range reports {
			out.Reports = append(out.Reports, results.DescribeReport(report, ""))
		}
		steps, stepsErr := timeline(act.Tx, r, reports)
		out.Request, out.Content, out.KeyID, out.CanDeliver, out.Timeline = r.Request, content, r.Key.ID, site.CanDeliver(), steps
		if a := r.Approval; a != nil {
			for _, stage := range r.Outcome().Stages {
				out.Needed = append(out.Needed, stage.Needed)
			}
			out.NeedsSSO = a.Proof.NeedsSSO()
			out.NeedsCode = slices.ContainsFunc(a.SeatRows, func(seat store.Seat) bool { return a.Proof.NeedsCode(seat.Email) })
			out.HidesLinks = slices.ContainsFunc(a.SeatRows, func(seat store.Seat) bool { return a.Proof.HidesLink(seat.Email) })
		}
		return errors.Join(siteErr, contentErr, reportsErr, stepsErr)
	})
	return out, err
}
