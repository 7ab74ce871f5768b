package web

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

func (v *visit) endPage(tone render.Tone, id string) render.EndPage {
	page := render.EndPage{Frame: v.frame(), Tone: tone}
	if v.token != "" {
		page.Path = v.path()
	}
	if v.link != nil {
		page.Title, page.Requester = v.link.Content.Title, v.link.Content.Requester
	}
	page.Headline, page.Text = page.T("end."+id), page.T("end."+id+".text", "Requester", render.Isolate(page.Requester))
	return page
}

// outcome words how an approval stands. It is empty for a form.
func (v *visit) outcome() string {
	if v.link.Approval == nil || v.link.Request.Preview {
		return ""
	}
	if v.link.Approval.Restored {
		return v.locale.T("approval.outcome.restored")
	}
	switch seat := v.link.Approval; {
	case seat.ChangesRequested:
		return v.locale.T("decided.changes")
	case seat.Verdict == wire.VerdictPending && len(seat.Stages) > 1:
		return v.locale.T("approval.outcome.stage", "Number", seat.Stage, "Total", len(seat.Stages))
	default:
		return v.locale.T("approval.outcome." + string(seat.Verdict))
	}
}

// receipt shows that a response was sent and, if it is recent, what it was.
func (v *visit) receipt(response *store.Response, recent bool) error {
	page, err := v.receiptPage(response, v.receiptWords(response, recent))
	if err != nil {
		return err
	}
	return v.page(http.StatusOK, render.End(page))
}

// receiptWords returns the id of a receipt's headline and text.
func (v *visit) receiptWords(response *store.Response, recent bool) string {
	switch decision := wire.Decision(response.Decision); {
	case v.link.Request.Preview:
		return "preview"
	case response.ChangesRequested:
		return "changes"
	case decision == wire.DecisionDeclined && v.link.Approval != nil:
		return "refused"
	case recent || decision != wire.DecisionAnswered:
		return string(decision)
	case v.link.Request.Open || v.link.OwnsResponse():
		return "sentBefore"
	}
	return "already"
}

func (v *visit) receiptPage(response *store.Response, id string) (page render.EndPage, err error) {
	v.useZone(response.Zone)
	page = v.endPage(render.Done, id)
	page.At, page.AtLabel, page.Comment, page.Outcome = v.moment(response.SubmittedAt), page.T("end.sentAt"), response.Comment, v.outcome()
	v.leadOn(&page)
	page.Next = v.nextInInbox()
	page.OwnReceipt = v.link.Request.Open && !v.link.Request.Preview
	page.Answer, page.Edits, err = v.review(response.Data, response.Changes, response.SubmittedAt)
	return page, err
}

// review returns a stored answer and its changes as a person reads them. The sheet is nil if there is nothing in it.
func (v *visit) review(storedData, storedChanges string, givenAt time.Time) (sheet *form.Sheet, edits []form.Edit, err error) {
	data := jsontree.Stored(storedData)
	if data == nil {
		return nil, nil, nil
	}
	f, err := v.Ask.Form(v.link)
	if err != nil {
		return nil, nil, err
	}
	env := v.env()
	env.Now = givenAt // a time of day has that day's offset
	env.Uploads, err = v.Ask.Uploads(v.r.Context(), v.link, data.Strings())
	if err != nil {
		return nil, nil, err
	}
	if storedData != "{}" {
		sheet = v.relabel(f.Review(env, data))
	}
	return sheet, f.Edits(env, data, form.ReadChanges(storedChanges)), nil
}

// refusalPage says why a visit has come to nothing.
func (v *visit) refusalPage(err error) render.EndPage {
	if retired, ok := errors.AsType[*ask.RetiredError](err); ok {
		return v.retiredPage(retired)
	}
	if errors.Is(err, ask.ErrNotYet) {
		page := v.endPage(render.Over, "notYet")
		page.DraftKey, page.Path = "", "" // the link has not ended
		return page
	}
	if errors.Is(err, ask.ErrPassedOver) {
		page := v.endPage(render.Over, "passedOver")
		page.Outcome, page.Next = v.outcome(), v.nextInInbox()
		return page
	}
	switch e := fault.From(err); e.Code {
	case fault.NotFound:
		v.link = nil
		return v.endPage(render.Trouble, "unknown")
	case fault.Expired:
		return v.endedPage("expired", v.link.Request.ExpiresAt)
	case fault.Closed, fault.Full:
		if v.link.Approval != nil && v.link.Approval.Restored {
			return v.endedPage("restored", v.link.Request.EndedAt)
		}
		return v.endedPage(string(e.Code), v.link.Request.EndedAt)
	case fault.Decided:
		return v.decidedPage()
	case fault.Locked:
		return v.lockedPage(cmp.Or(v.link.Approval.LockedUntil, v.link.Now.Add(e.RetryAfter)))
	case fault.Forbidden:
		if v.link != nil && fault.Is(v.link.Refusal, fault.Forbidden) {
			return v.endPage(render.Over, "barred")
		}
		page := v.endPage(render.Trouble, "forbidden")
		page.DraftKey, page.Path = "", "" // another site must not be able to end their draft
		return page
	default:
		page := v.endPage(render.Trouble, cmp.Or(map[fault.Code]string{fault.TooLarge: "large", fault.RateLimited: "busy"}[e.Code], "trouble"))
		page.DraftKey, page.Path = "", "" // it is all that is left of what they typed
		// The browser still has the post, but need not refill the form on going back.
		if e.RetryAfter > 0 && v.r.Method == http.MethodPost {
			page.Text = page.T("end.busy.resend")
		}
		return page
	}
}

func (v *visit) retiredPage(retired *ask.RetiredError) render.EndPage {
	v.link, v.locale = nil, v.Locales.Pick(retired.Locale, v.r.Header.Get("Accept-Language"))
	return v.endPage(render.Over, string(retired.Why))
}

func (v *visit) endedPage(id string, at time.Time) render.EndPage {
	page := v.endPage(render.Over, id)
	if v.link.Draft != nil {
		page.Notice = page.T("saved.lapsed")
	}
	if !at.IsZero() {
		page.At, page.AtLabel = v.moment(at), page.T("end.endedAt")
	}
	v.leadOn(&page)
	page.Next = v.nextInInbox()
	return page
}

// decidedPage tells someone who comes late what the others decided.
func (v *visit) decidedPage() render.EndPage {
	if v.link.Approval.Verdict == wire.VerdictPending { // it was decided while their post was on its way
		_ = v.reread() // a failure only leaves the outcome out
	}
	page := v.endedPage("decided", v.link.Request.EndedAt)
	if v.link.Approval.Verdict != wire.VerdictPending {
		page.Outcome = v.outcome()
	}
	return page
}
