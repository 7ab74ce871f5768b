package web

import (
	"net/http"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
	"sayso/render/jsontree"
)

// show answers a GET.
func (v *visit) show() error {
	l, seat := v.link, v.link.Approval
	// A lock-out for good may be why the request is closed, and tells the person more.
	lockedOut := seat != nil && !seat.LockedUntil.IsZero() && (l.Refusal == nil || seat.LockedForGood && fault.Is(l.Refusal, fault.Closed))
	switch {
	case lockedOut && !v.speaksJSON() && l.Onward == nil:
		return v.page(http.StatusOK, render.End(v.lockedPage(seat.LockedUntil)))
	case l.Response == nil && l.Refusal != nil:
		return l.Refusal
	case v.speaksJSON():
		wire.Respond(v.w, http.StatusOK, v.describe())
		return nil
	case l.Response != nil && l.Draft != nil && !l.Draft.Sent && seat == nil:
		return v.showLapsedDraft()
	case l.Response != nil:
		return v.receipt(l.Response, l.Recent)
	case seat != nil && seat.SignInRefusal != nil:
		return v.showSignInFirst()
	case v.opensDraft():
		return v.showDraft()
	case seat != nil && seat.Held != nil && !seat.NeedsCode:
		return v.showBesideHeld()
	case seat != nil && seat.AwaitsCode:
		return v.showCode()
	case seat != nil && seat.Held != nil:
		return v.showUnconfirmed()
	case l.Request.Open:
		return v.showShared()
	}
	page, err := v.freshPage()
	if err != nil {
		return err
	}
	return v.page(http.StatusOK, render.Form(page))
}

// freshPage is the form before anything has been typed.
func (v *visit) freshPage() (render.FormPage, error) {
	f, err := v.Ask.Form(v.link)
	if err != nil {
		return render.FormPage{}, err
	}
	page := v.formPage(f.Draw(v.env(), nil))
	page.Fresh = true
	return page, nil
}

func (v *visit) formPage(sheet *form.Sheet) render.FormPage {
	l := v.link
	page := render.FormPage{
		Frame: v.frame(), Path: v.path(), Open: l.Request.Open, ProbePath: v.probePath(), Sheet: v.relabel(sheet), Revision: l.Request.Revision, Nonce: v.link.NewNonce(), Zone: v.zoneName(),
		Heading: v.heading(),
	}
	// A zone that only the script told leaves the deadline to it, or its wording would change with the first redrawing.
	page.Deadline.ZoneKnown = v.zone != nil && (sheet.Zoned || l.Recipient != nil && l.Recipient.TimeZone != "")
	page.Challenge, page.DeleteAt = string(v.challenge()), v.moment(l.Request.DeleteAt).Time
	if l.Correction != nil {
		page.Corrects, page.Suggestions = true, l.Correction.Suggestions(v.env())
	}
	if l.Recipient != nil {
		page.Decline = &render.Decline{}
	}
	if l.Approval != nil {
		page.SkipCodesURL = v.skipCodesURL()
		page.Decline, page.Extras = nil, v.decisionNodes("", "")
		if l.Approval.CanDelegate {
			page.Delegate = &render.Delegate{}
		}
	}
	return page
}

func (v *visit) heading() render.Heading {
	l := v.link
	h := render.Heading{
		Title: l.Content.Title, Requester: l.Content.Requester, Description: l.Content.Description,
		Deadline: v.moment(l.Request.ExpiresAt), Preview: l.Request.Preview, Attachments: v.attachments(),
	}
	if l.Recipient != nil {
		h.Recipient = l.Recipient.Name
	}
	if l.Approval != nil {
		h.Approval = v.approval()
	}
	return h
}

func (v *visit) approval() *render.Approval {
	l := v.link
	return &render.Approval{
		Key: l.Approval.KeyName, Reason: l.Content.Reason, Details: jsontree.Stored(l.Content.Details),
		Needed: l.Approval.Needed, Asked: l.Approval.People, AuditRetention: v.Audit.Retention, Standing: v.standing(), History: v.history(),
		OfGate: l.Approval.OfGate, EditsArguments: l.Approval.OfGate && l.Content.Schema != "" && !l.Approval.LocksValues,
	}
}

func (v *visit) decisionNodes(chosen, comment string) []*form.Node {
	seat := v.link.Approval
	words := render.CommentNode(v.locale.T("approval.comment"), comment)
	words.Hint = v.locale.T("approval.comment.hint")
	if v.link.Approval.OfGate {
		words.Hint = v.locale.T("call.comment.hint")
	}
	if seat.Stage > 0 || seat.People > 1 {
		words.Hint = v.locale.T("approval.comment.shared")
	}
	return []*form.Node{render.DecisionNode(v.locale, v.channels, chosen, seat.NeedsCode), words}
}

// relabel puts the one field of a request without a schema in the person's language.
func (v *visit) relabel(sheet *form.Sheet) *form.Sheet {
	if v.link.Content.Schema != "" || v.link.Approval != nil {
		return sheet
	}
	for _, n := range sheet.Root.Children {
		n.Label = v.locale.T("form.answer")
	}
	for i := range sheet.Openings {
		sheet.Openings[i].Label = v.locale.T("form.answer")
	}
	for i := range sheet.Faults {
		sheet.Faults[i].Label = v.locale.T("form.answer")
	}
	return sheet
}
