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
	if p.link.Approval != nil {
		page.Extras = p.decisionNodes(p.decision(), p.comment())
	} else if p.declining() && page.Decline != nil {
		page.Decline.Comment = p.comment()
	}
	return page
}

// sheet draws the fields as they were posted. A form's own form for declining posts none.
func (p *posting) sheet() *form.Sheet {
	if p.declining() && p.link.Approval == nil {
		return p.form.Draw(p.env, nil)
	}
	return p.form.Draw(p.env, p.post, p.post[render.InputCheck]...)
}

// redrawn is the form again, with what was typed.
func (p *posting) redrawn() render.FormPage {
	page := p.formPage(p.sheet())
	p.offerNotSecret(&page, false)
	return page
}

func (p *posting) redraw(status int, notice string) error {
	page := p.redrawn()
	page.Notice = notice
	return p.page(status, render.Form(page))
}

// reject shows what is wrong: the faults of a sheet that was read, if one was, and those that the rules found.
func (p *posting) reject(sheet *form.Sheet, e *fault.Error) error {
	if sheet == nil {
		sheet = p.sheet()
	}
	page := p.formPage(sheet)
	if sheet.Revealed {
		page.Notice = p.locale.T("page.revealed")
	}
	p.blame(&page, e)
	p.offerNotSecret(&page, e.Code == fault.LooksLikeSecret)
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
		case field.Pointer == ask.DecisionPointer:
			message = p.locale.T("approval.choose")
		}
		// An answer may have a field named comment too. If it has, that is the likelier.
		extra := slices.IndexFunc(page.Extras, func(n *form.Node) bool { return "/"+n.Name == field.Pointer })
		switch {
		case p.declining() && page.Decline != nil:
			page.Decline.Error = message
		case field.Pointer != ask.DecisionPointer && page.Sheet.Blame(field.Pointer, message):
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

// reopened returns the posting with the link as it is now.
func (p *posting) reopened() (*posting, error) {
	if err := p.open(); err != nil {
		return nil, err
	}
	return p.newPosting(p.post, p.env.Refused)
}

// showOvertaken is for a post that another response, or an update, has come before.
func (p *posting) showOvertaken() error {
	p, err := p.reopened()
	switch {
	case err != nil:
		return err
	case p.link.Response != nil:
		return p.receipt(http.StatusConflict, p.link.Response, p.link.Recent)
	}
	page, err := p.updatedPage()
	if err != nil {
		return err
	}
	return p.page(http.StatusConflict, render.Form(page))
}

// refuse shows why an answer was not taken. Where sending again may work, it keeps the input.
func (p *posting) refuse(err error) error {
	e := fault.From(err)
	wire.SetRetryAfter(p.w, e)
	switch e.Code {
	case fault.Updated, fault.AlreadyAnswered:
		return p.showOvertaken()
	case fault.RateLimited:
		return p.redraw(e.Code.Status(), p.locale.T("page.later", "Count", minutes(e)))
	case fault.Unavailable, fault.Internal:
		return p.redraw(fault.Explain(p.r.Context(), p.Log, err).Code.Status(), p.locale.T("page.unavailable"))
	default:
		return err
	}
}

// minutes is how long to wait, rounded up.
func minutes(e *fault.Error) int { return inMinutes(e.RetryAfter) }

func inMinutes(wait time.Duration) int { return max(1, int((wait+59*time.Second)/time.Minute)) }
