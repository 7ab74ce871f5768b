package web

import (
	"cmp"
	"net/http"

	"sayso/app/ask"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// describe returns what the page would show.
func (v *visit) describe() wire.Page {
	l := v.link
	page := wire.Page{
		Status: wire.LinkOpen, Mode: wire.Mode(l.Request.Mode), Title: l.Content.Title, Requester: l.Content.Requester, Organization: v.Organization.Name,
		Locale: l.Content.Locale, Theme: wire.Theme{Accent: l.Content.Accent}, ExpiresAt: l.Request.ExpiresAt, Revision: l.Request.Revision,
		DeleteAt: l.Request.DeleteAt,
	}
	if l.Approval != nil {
		page.Verdict, page.Stage, page.Stages = l.Approval.Verdict, l.Approval.Stage, l.Approval.Stages
	}
	if l.Response != nil {
		page.Status, page.Response = wire.LinkAnswered, sent(l.Response)
		return page
	}
	page.Description, page.Schema, page.Prefill = l.Content.Description, wire.JSON(l.Schema()), l.Prefill().JSON()
	page.Sections, page.Challenge = wire.Stored(l.Content.Sections), v.challenge()
	page.Attachments = v.describeAttachments()
	if p := l.Recipient; p != nil {
		page.Name, page.Locale, page.TimeZone, page.CanDecline = p.Name, cmp.Or(p.Locale, page.Locale), p.TimeZone, true
	}
	v.describeRevision(&page)
	if l.Approval != nil {
		describeSeat(&page, l)
	}
	return page
}

func describeSeat(page *wire.Page, l *ask.Link) {
	seat := l.Approval
	page.Key, page.ApprovalsNeeded = seat.KeyName, seat.Needed
	page.Approval = &wire.Approval{Reason: l.Content.Reason, Details: wire.Stored(l.Content.Details), Policy: seat.Policy, Verify: seat.Verify}
	page.Decisions, page.StandIn, page.Delegation, page.CanDelegate = seat.Decisions, seat.StandIn, seat.Delegation, seat.CanDelegate
	switch {
	case seat.AwaitsCode:
		page.Confirmation = confirmation(seat.Held)
	case seat.Held != nil:
		page.Unconfirmed = lifecycle.DescribeHeld(seat.Held)
	}
}

func confirmation(held *store.Held) *wire.Confirmation {
	return &wire.Confirmation{
		ConfirmationID: held.ID, Decision: wire.Decision(held.Decision), Comment: held.Comment, Data: wire.Stored(held.Data),
		ChangesRequested: held.ChangesRequested, DelegateTo: held.DelegateEmail, ExpiresAt: held.ExpiresAt, EmailStatus: wire.EmailStatus(held.EmailStatus),
	}
}

func sent(r *store.Response) *wire.Sent {
	return &wire.Sent{
		ResponseID: r.ID, SubmittedAt: r.SubmittedAt, Decision: wire.Decision(r.Decision), ChangesRequested: r.ChangesRequested,
		Comment: r.Comment, Data: wire.Stored(r.Data),
	}
}

func (v *visit) receiveJSON() error {
	var in wire.AnswerInput
	body, err := wire.ReadBody(v.w, v.r)
	if err == nil {
		err = wire.Decode(body, &in)
	}
	if err != nil {
		return cmp.Or(v.link.Refusal, err)
	}
	sub := ask.Submission{
		// An approval refuses the default, so it takes no decision that was not spelt out.
		Decision: cmp.Or(in.Decision, wire.DecisionAnswered), Comment: in.Comment, Data: in.Data, Locale: v.locale, Zone: v.zone,
		Revision: in.Revision, NotSecret: in.NotSecret, ConfirmationID: in.ConfirmationID, Code: in.Code,
		ChangesRequested: in.ChangesRequested, DelegateTo: in.DelegateTo, IdempotencyKey: wire.IdempotencyKey(v.r),
	}
	if in.DelegateTo != "" && in.Decision == "" {
		sub.Decision = wire.DecisionDelegated
	}
	v.prove(&sub, in.Solution)
	out, err := v.Ask.Submit(v.r.Context(), v.link, sub)
	switch {
	case err != nil:
		return err
	case out.Held != nil:
		wire.Respond(v.w, http.StatusAccepted, confirmation(out.Held))
	case v.link.Request.Preview:
		preview := sent(&out.Response)
		preview.ResponseID, preview.DelegateTo, preview.Preview = "", out.DelegateTo, true
		wire.Respond(v.w, http.StatusOK, preview)
	case out.DelegateTo != "":
		delegation := sent(&out.Response)
		delegation.ResponseID, delegation.DelegateTo, delegation.EmailStatus = "", out.DelegateTo, out.DelegateMail
		wire.Respond(v.w, http.StatusOK, delegation)
	default:
		wire.Respond(v.w, http.StatusCreated, sent(&out.Response))
	}
	return nil
}
