package web

import (
	"crypto/rand"
	"net/http"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// show answers a GET.
func (v *visit) show() error {
	switch {
	case v.link.Response == nil && v.link.Refusal != nil:
		return v.link.Refusal
	case v.speaksJSON():
		wire.Respond(v.w, http.StatusOK, v.describe())
		return nil
	case v.link.Response != nil:
		return v.receipt(http.StatusOK, v.link.Response, v.link.Recent)
	}
	f, err := v.Service.Form(v.link)
	if err != nil {
		return err
	}
	page := v.formPage(f.Draw(v.env(), nil))
	page.Fresh = true
	return v.page(http.StatusOK, render.Form(page))
}

func (v *visit) formPage(sheet *form.Sheet) render.FormPage {
	l := v.link
	page := render.FormPage{
		Frame: v.frame(), Path: v.path(), Sheet: v.relabel(sheet), Revision: l.Request.Revision, Nonce: rand.Text(), Zone: v.zoneName(),
		Heading: render.Heading{
			Title: l.Content.Title, Requester: l.Content.Requester, Description: l.Content.Description,
			Deadline: v.moment(l.Request.ExpiresAt), Preview: l.Request.Preview,
		},
	}
	// A zone that only the script told leaves the deadline to it, or its wording would change with the first redrawing.
	page.Deadline.ZoneKnown = v.zone != nil && (sheet.Zoned || l.Recipient != nil && l.Recipient.TimeZone != "")
	if l.Recipient != nil {
		page.Recipient, page.Decline = l.Recipient.Name, &render.Decline{}
	}
	return page
}

// relabel puts the one field of a request without a schema in the person's language.
func (v *visit) relabel(sheet *form.Sheet) *form.Sheet {
	if v.link.Content.Schema != "" {
		return sheet
	}
	for _, n := range sheet.Root.Children {
		n.Label = v.locale.T("form.answer")
	}
	for i := range sheet.Faults {
		sheet.Faults[i].Label = v.locale.T("form.answer")
	}
	return sheet
}

func (v *visit) endPage(tone render.Tone, id string) render.EndPage {
	page := render.EndPage{Frame: v.frame(), Tone: tone}
	if v.link != nil {
		page.Title, page.Requester = v.link.Content.Title, v.link.Content.Requester
	}
	page.Headline, page.Text = page.T("end."+id), page.T("end."+id+".text", "Requester", render.Isolate(page.Requester))
	return page
}

// receipt shows that a response was sent and, if it is recent, what it was.
func (v *visit) receipt(status int, response *store.Response, recent bool) error {
	id := response.Decision
	switch {
	case v.link.Request.Preview:
		id = "preview"
	case status == http.StatusConflict, !recent && id == wire.DecisionAnswered:
		id = "already"
	}
	page := v.endPage(render.Done, id)
	page.At, page.AtLabel, page.Comment = v.moment(response.SubmittedAt), page.T("end.sentAt"), response.Comment
	if data, _ := jsontree.Parse([]byte(response.Data)); data != nil {
		f, err := v.Service.Form(v.link)
		if err != nil {
			return err
		}
		env := v.env()
		if env.Uploads, err = v.Service.Uploads(v.r.Context(), v.link, data.Strings()); err != nil {
			return err
		}
		page.Answer = v.relabel(f.Review(env, data))
	}
	return v.page(status, render.End(page))
}

func (v *visit) refusalPage(e *fault.Error) render.EndPage {
	var page render.EndPage
	var at time.Time
	switch e.Code {
	case fault.NotFound:
		v.link = nil
		return v.endPage(render.Trouble, "unknown")
	case fault.Expired:
		page, at = v.endPage(render.Over, "expired"), v.link.Request.ExpiresAt
	case fault.Closed, fault.Full:
		page, at = v.endPage(render.Over, string(e.Code)), v.link.Request.EndedAt
	case fault.TooLarge:
		page = v.endPage(render.Trouble, "large")
		page.Draft = "" // it is all that is left of what they typed
	default:
		page = v.endPage(render.Trouble, "trouble")
		page.Draft = ""
	}
	if !at.IsZero() {
		page.At, page.AtLabel = v.moment(at), page.T("end.endedAt")
	}
	return page
}
