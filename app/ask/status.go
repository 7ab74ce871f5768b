package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/notify"
	"sayso/app/paging"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

// What an agent is told of a restore.
const (
	responsesLost = "Sayso has been restored from a backup since this cursor was given. Responses numbered above %d that you read before are no longer stored, " +
		"and their people can answer again. New responses take those numbers: tell them apart by responseId."
	closedAsRestored = "This approval was closed when Sayso was restored from a backup. A decision that was made after that backup is lost. " +
		"If you have not already acted on one, ask again."
)

// Status returns a request with a page of its responses, after waiting if the input says so. progress may be nil.
func (s *Service) Status(ctx context.Context, p identity.Principal, in wire.StatusInput, progress Progress) (wire.Status, error) {
	q, err := ReadStatusInput(in)
	if err == nil && q.Wait > 0 {
		err = s.await(ctx, p, in.RequestID, q, progress)
	}
	if err != nil {
		return wire.Status{}, err
	}
	out, err := s.status(ctx, p, in.RequestID, q)
	if err != nil {
		return wire.Status{}, err
	}
	if in.PendingCursor != "" && !q.hasCursor {
		out.Responses, out.Note, out.Cursor, out.More = nil, "", paging.Responses.Cursor(0), len(out.Responses) > 0
	}
	if in.Summary {
		out.Summary, err = s.results.Summary(ctx, p, in.RequestID)
	}
	if err == nil && in.Receipt && out.Mode == wire.ModeApproval && out.Ended() {
		var signed wire.Signed
		signed, err = s.results.Receipt(ctx, p, in.Target)
		out.Receipt = signed.Receipt
	}
	return out, err
}

func (s *Service) status(ctx context.Context, p identity.Principal, id string, q StatusQuery) (out wire.Status, err error) {
	err = results.ReadSettled(ctx, s.core, p, id, func(act *identity.Act, row *store.Request) error {
		r, err := lifecycle.Load(s.core, act.Tx, *row)
		if err != nil {
			return err
		}
		reached, err := results.Reached(act.Tx, row, q.place)
		if err != nil {
			return err
		}
		out, err = s.describe(act, r, results.Page{After: reached, Limit: q.limit}, q.afterPending)
		if int64(reached) < q.place.Number {
			out.Warnings = append(out.Warnings, fmt.Sprintf(responsesLost, reached))
		}
		return err
	})
	return out, err
}

func (s *Service) describe(act *identity.Act, r *lifecycle.Request, page results.Page, afterPending int64) (out wire.Status, err error) {
	if page.After > r.Responses() {
		return out, fault.At(fault.InvalidRequest, "/cursor", "This cursor is from another request. Leave it out to start from the first response.")
	}
	site, siteErr := act.Tx.Site()
	heading, headingErr := act.Tx.Heading(r.Seq)
	webhook, webhookErr := notify.WebhookState(act.Tx, r.Seq)
	responses, last, responsesErr := page.Read(s.core, act.Tx, &r.Request)
	branch, branchErr := act.Tx.BranchOfResponse(r.Seq, int64(last))
	restored, restoredErr := r.ClosedAsRestored()
	if err := errors.Join(siteErr, headingErr, webhookErr, responsesErr, branchErr, restoredErr); err != nil {
		return out, err
	}
	out = wire.Status{
		Overview: results.Overview(&r.Request, heading, r.Now), Now: r.Now, Webhook: webhook,
		Responses: responses, Cursor: paging.Responses.PlaceCursor(paging.Place{Number: int64(last), Branch: branch}), More: last < r.Responses(),
	}
	out.Attachments = results.Attachments(s.core, site, heading)
	out.Stage, out.ChangesRequested = r.Stage(), r.ChangesRequested()
	if !act.ByKey() {
		out.Key = r.Key.Name
	}
	if r.Responses() > 0 {
		out.Note = wire.ThirdPartyNote
	}
	if r.Open && !out.Ended() {
		out.URL = s.core.LinkURL(site, r.ID, r.LinkCounter)
	}
	if !out.Ended() {
		out.Warnings = proofWarnings(site, r)
	}
	if restored {
		out.ClosedAsRestored = true
		out.Warnings = append(out.Warnings, closedAsRestored)
	}
	if !out.Ended() {
		ofFiles, filesErr := fileCountWarnings(act.Tx, r)
		ofInviting, invitingErr := invitingWarnings(act.Tx, r)
		if err := errors.Join(filesErr, invitingErr); err != nil {
			return out, err
		}
		out.Warnings = slices.Concat(out.Warnings, s.quotaWarnings(r), ofFiles, ofInviting)
	}
	err = s.listSilent(act.Tx, site, r, afterPending, &out)
	return out, err
}
