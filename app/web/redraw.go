package web

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
)

// formPage is the visit's, with what was posted outside the fields.
func (p *posting) formPage(sheet *form.Sheet) render.FormPage {
	page := p.visit.formPage(sheet)
	page.Nonce = cmp.Or(p.post.Get(render.InputNonce), page.Nonce)
	if p.link.IsApproval() {
		page.Extras = p.decisionNodes(p.post.Get(render.InputDecision), p.comment())
	} else if p.declining() && page.Decline != nil {
		page.Decline.Comment = p.comment()
	}
	return page
}

// sheet draws the fields as they were posted. A form's own form for declining posts none.
func (p *posting) sheet() *form.Sheet {
	if p.declining() && !p.link.IsApproval() {
		return p.form.Draw(p.env, nil)
	}
	return p.form.Draw(p.env, p.post, p.post[render.InputCheck]...)
}

// redraw shows the form again with what was typed.
func (p *posting) redraw(status int, notice string) error {
	page := p.formPage(p.sheet())
	page.Notice = notice
	p.offerNotSecret(&page, false)
	return p.page(status, render.Form(page))
}

// reject shows what is wrong: the faults of a sheet that was read, if one was, and those that the rules found.
func (p *posting) reject(sheet *form.Sheet, e *fault.Error) error {
	if p.link.Refusal != nil {
		return p.refuse(p.link.Refusal)
	}
	if sheet == nil {
		sheet = p.sheet()
	}
	page := p.formPage(sheet)
	if sheet.Revealed {
		page.Notice = p.locale.T("page.revealed")
	}
	if e != nil {
		p.blame(&page, e)
	}
	p.offerNotSecret(&page, e != nil && e.Code == fault.LooksLikeSecret)
	page.Faults = append(p.relabel(sheet).Faults, page.Faults...)
	if len(page.Faults) == 0 && page.Notice == "" && (page.Decline == nil || page.Decline.Error == "") {
		page.Notice = p.locale.T("page.checkAgain")
	}
	return p.page(http.StatusUnprocessableEntity, render.Form(page))
}

// blame puts the rules' faults beside their fields, in the person's words.
func (p *posting) blame(page *render.FormPage, e *fault.Error) {
	for _, field := range e.Fields {
		message := p.locale.T("error.value")
		switch {
		case e.Code == fault.LooksLikeSecret:
			message = p.locale.T("secret.found")
		case field.Pointer == ask.CommentPointer:
			message = p.locale.T("error.length.max", "Count", ask.MaxComment)
		case field.Pointer == "/decision":
			message = p.locale.T("approval.choose")
		}
		// An answer may have a field named comment too. If it has, that is the likelier.
		extra := slices.IndexFunc(page.Extras, func(n *form.Node) bool { return "/"+n.Name == field.Pointer })
		switch {
		case p.declining() && page.Decline != nil:
			page.Decline.Error = message
		case field.Pointer != "/decision" && page.Sheet.Blame(field.Pointer, message):
		case extra >= 0:
			n := page.Extras[extra]
			n.Error, page.Faults = message, append(page.Faults, form.Fault{ID: n.ID, Label: n.Label, Message: message})
		}
	}
}

// offerNotSecret adds the box for saying that something is no secret. Once there, it stays.
func (p *posting) offerNotSecret(page *render.FormPage, found bool) {
	if !found && !p.post.Has(render.InputSecretSeen) {
		return
	}
	if box := render.NotSecretNode(p.locale, p.post.Has(render.InputNotSecret)); p.declining() && page.Decline != nil {
		page.Decline.NotSecret = box
	} else {
		page.Extras = append(page.Extras, box)
	}
}

// reopen reads the link as it is now.
func (p *posting) reopen() (err error) {
	if err = p.open(); err != nil {
		return err
	}
	p.useZone(p.post.Get(render.InputZone))
	p.env.Sections = p.link.Sections()
	p.form, err = p.Service.Form(p.link)
	return err
}

// refuse shows why an answer was not taken. Where sending again may work, it keeps the input.
func (p *posting) refuse(err error) error {
	e := fault.From(err)
	wire.SetRetryAfter(p.w, e)
	switch e.Code {
	case fault.Updated, fault.AlreadyAnswered:
		if err := p.reopen(); err != nil {
			return err
		}
		if p.link.Response != nil {
			return p.receipt(http.StatusConflict, p.link.Response, p.link.Recent)
		}
		return p.redraw(http.StatusConflict, p.locale.T("page.updated"))
	case fault.RateLimited:
		return p.redraw(e.Code.Status(), p.locale.T("page.later", "Count", minutes(e)))
	case fault.Unavailable, fault.Internal:
		return p.redraw(p.Service.Explain(p.r.Context(), err).Code.Status(), p.locale.T("page.unavailable"))
	default:
		return err
	}
}

// minutes is how long to wait, rounded up.
func minutes(e *fault.Error) int { return max(1, int((e.RetryAfter+59*time.Second)/time.Minute)) }
