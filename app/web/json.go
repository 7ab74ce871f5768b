package web

import (
	"cmp"
	"net/http"

	"sayso/app/ask"
	"sayso/app/wire"
	"sayso/store"
)

// describe returns what the page would show.
func (v *visit) describe() wire.Page {
	l := v.link
	page := wire.Page{
		Status: "open", Mode: l.Request.Mode, Title: l.Content.Title, Requester: l.Content.Requester, Organization: v.Organization.Name,
		Locale: l.Content.Locale, Theme: wire.Theme{Accent: l.Content.Accent}, ExpiresAt: l.Request.ExpiresAt, Revision: l.Request.Revision,
		DeleteAt: l.Request.DeleteAt,
	}
	if l.Response != nil {
		page.Status, page.Response = "answered", sent(l.Response)
		return page
	}
	page.Description, page.Schema, page.Prefill = l.Content.Description, wire.JSON(l.Schema()), l.Prefill().JSON()
	if l.Content.Sections != "" {
		page.Sections = wire.JSON(l.Content.Sections)
	}
	if p := l.Recipient; p != nil {
		page.Name, page.Locale, page.TimeZone, page.CanDecline = p.Name, cmp.Or(p.Locale, page.Locale), p.TimeZone, true
	}
	if page.Challenge = v.challenge(); l.IsApproval() {
		page.Key, page.ApprovalsNeeded, page.Approval = l.KeyName, l.Request.Needed, l.Approval()
	}
	if l.Confirmation != nil {
		page.Confirmation = confirmation(l.Confirmation.Held)
	}
	return page
}

func confirmation(held store.Held) *wire.Confirmation {
	out := &wire.Confirmation{ConfirmationID: held.ID, Decision: held.Decision, Comment: held.Comment, ExpiresAt: held.ExpiresAt}
	if held.Data != "" {
		out.Data = wire.JSON(held.Data)
	}
	return out
}

func sent(r *store.Response) *wire.Sent {
	out := &wire.Sent{ResponseID: r.ID, SubmittedAt: r.SubmittedAt, Decision: r.Decision, Comment: r.Comment}
	if r.Data != "" {
		out.Data = wire.JSON(r.Data)
	}
	return out
}

func (v *visit) receiveJSON() error {
	if v.link.Refusal != nil {
		return v.link.Refusal
	}
	body, err := wire.ReadBody(v.w, v.r)
	if err != nil {
		return err
	}
	var in wire.AnswerInput
	if err := wire.Decode(body, &in); err != nil {
		return err
	}
	if in.Revision != nil && *in.Revision != v.link.Request.Revision { // before it is faulted by a schema that it never saw
		return ask.ErrUpdated
	}
	// An approval refuses the default, so it takes no decision that was not spelt out.
	sub := ask.Submission{
		Decision: cmp.Or(in.Decision, wire.DecisionAnswered), Comment: in.Comment, NotSecret: in.NotSecret, ConfirmationID: in.ConfirmationID, Code: in.Code,
	}
	if in.Code != "" && in.ConfirmationID == "" {
		return ask.ErrCodeOver
	}
	if v.prove(&sub, in.Solution); sub.Decision == v.link.Agreement() && in.ConfirmationID == "" {
		if sub.Answer, err = v.Service.CheckData(v.r.Context(), v.link, v.env(), in.Data); err != nil {
			return err
		}
	}
	response, held, err := v.hand(sub)
	if err != nil {
		return err
	}
	if held.ID != "" {
		wire.Respond(v.w, http.StatusAccepted, confirmation(held))
		return nil
	}
	out, status := sent(&response), http.StatusCreated
	if v.link.Request.Preview {
		out.ResponseID, out.Preview, status = "", true, http.StatusOK
	}
	wire.Respond(v.w, status, out)
	return nil
}
