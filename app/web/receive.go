package web

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
	"sayso/render/locale"
	"sayso/store"
)

// posting is a page that has been sent back.
type posting struct {
	*visit
	post url.Values
	form *form.Form
	env  form.Env
}

// receive answers a POST.
func (v *visit) receive() error {
	if v.bodyType() == "application/json" {
		return v.receiveJSON()
	}
	p, err := v.readPosting()
	if err != nil {
		return err
	}
	// An answer goes on even so: it may be the one that was recorded, sent twice.
	if v.link.Refusal != nil && p.post.Has(form.ActionName) {
		return p.refuse(v.link.Refusal)
	}
	revision, _ := strconv.Atoi(p.post.Get(render.InputRevision))
	sub := ask.Submission{
		Decision: cmp.Or(p.post.Get(render.InputDecision), wire.DecisionAnswered), Revision: revision,
		Nonce: cmp.Or(p.post.Get(render.InputNonce), rand.Text()), // an open link finds the receipt by it
	}
	switch {
	case p.post.Get(form.ActionName) == render.ActionStart:
		p.post = nil
		return p.redraw(http.StatusOK, "")
	case revision != 0 && revision != v.link.Request.Revision && v.link.Refusal == nil:
		return p.refuse(ask.ErrUpdated)
	case p.post.Has(form.ActionName):
		return p.redraw(http.StatusOK, "")
	case sub.Decision == wire.DecisionDeclined:
		sub.Comment = strings.ToValidUTF8(p.post.Get(render.InputComment), "\uFFFD")
	default:
		var sheet *form.Sheet
		if sub.Answer, sheet = p.form.Read(p.env, p.post); sub.Answer == nil {
			return p.reject(sheet)
		}
	}
	response, err := v.Service.Answer(v.r.Context(), v.link, sub)
	if err != nil {
		return p.refuse(err)
	}
	return v.thank(&response)
}

func (v *visit) readPosting() (*posting, error) {
	post, refused, err := v.readForm()
	if err != nil {
		return nil, err
	}
	v.useZone(post.Get(render.InputZone))
	p := &posting{visit: v, post: post, env: v.env()}
	if drawn := cmp.Or(post.Get(render.InputDrawnZone), "UTC"); post.Has(render.InputDrawnZone) && drawn != p.env.Zone.String() {
		p.env.DrawnZone, _ = locale.Zone(drawn)
	}
	var texts []string
	for _, values := range post {
		texts = append(texts, values...)
	}
	p.env.Refused = refused
	if p.env.Uploads, err = v.Service.Uploads(v.r.Context(), v.link, texts); err != nil {
		return nil, err
	}
	p.form, err = v.Service.Form(v.link)
	return p, err
}

// thank sends the person on to their receipt, so that reloading it sends nothing.
func (v *visit) thank(response *store.Response) error {
	if v.link.Request.Preview {
		return v.receipt(http.StatusOK, response, true)
	}
	query := url.Values{}
	if v.link.Recipient == nil {
		query.Set("sent", hex.EncodeToString(response.Ticket))
	}
	if v.zone != nil && (v.link.Recipient == nil || v.link.Recipient.TimeZone != v.zoneName()) {
		query.Set(render.InputZone, v.zoneName())
	}
	receipt := url.URL{Path: v.path(), RawQuery: query.Encode()}
	v.w.Header().Set("Location", receipt.String())
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

func (p *posting) formPage(sheet *form.Sheet) render.FormPage {
	page := p.visit.formPage(sheet)
	page.Nonce = cmp.Or(p.post.Get(render.InputNonce), page.Nonce)
	return page
}

// redraw shows the form again with what was typed.
func (p *posting) redraw(status int, notice string) error {
	fields, declining := p.post, p.post.Get(render.InputDecision) == wire.DecisionDeclined
	if declining {
		fields = nil
	}
	page := p.formPage(p.form.Draw(p.env, fields, p.post[render.InputCheck]...))
	if page.Notice = notice; declining && page.Decline != nil {
		page.Decline.Comment = p.post.Get(render.InputComment)
		if status == http.StatusUnprocessableEntity {
			page.Notice, page.Decline.Error = "", p.locale.T("error.length.max", "Count", ask.MaxComment)
		}
	}
	return p.page(status, render.Form(page))
}

// reject shows what is wrong with the answer.
func (p *posting) reject(sheet *form.Sheet) error {
	if p.link.Refusal != nil {
		return p.refuse(p.link.Refusal)
	}
	page := p.formPage(sheet)
	if page.Faults = sheet.Faults; sheet.Revealed {
		page.Notice = p.locale.T("page.revealed")
	}
	return p.page(http.StatusUnprocessableEntity, render.Form(page))
}

// refuse shows why an answer was not taken. Where sending again may work, it keeps the input.
func (p *posting) refuse(err error) (failure error) {
	switch e := fault.From(err); e.Code {
	case fault.Updated, fault.AlreadyAnswered:
		if failure = p.open(); failure != nil { // as it is now
			return failure
		}
		if p.useZone(p.post.Get(render.InputZone)); p.link.Response != nil {
			return p.receipt(http.StatusConflict, p.link.Response, p.link.Recent)
		}
		p.env.Sections = p.link.Sections()
		if p.form, failure = p.Service.Form(p.link); failure != nil {
			return failure
		}
		return p.redraw(http.StatusConflict, p.locale.T("page.updated"))
	case fault.InvalidAnswer, fault.InvalidRequest:
		return p.redraw(http.StatusUnprocessableEntity, p.locale.T("page.checkAgain"))
	case fault.Unavailable, fault.Internal:
		wire.SetRetryAfter(p.w, p.Service.Explain(p.r.Context(), err))
		return p.redraw(e.Code.Status(), p.locale.T("page.unavailable"))
	default:
		return err
	}
}
