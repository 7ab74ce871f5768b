package web

import (
	"cmp"
	"net/http"
	"slices"
	"unicode/utf8"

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
	page.Asides = render.ReadAsides(p.post)
	p.addSaved(&page)
	if p.link.Approval != nil {
		page.Extras = p.decisionNodes(p.choice(), p.comment())
	} else if page.Decline != nil {
		page.Decline.Comment = p.comment()
	}
	if page.Delegate != nil {
		page.Delegate.Address = delegateIn(p.post)
	}
	return page
}

// sheet draws the fields as they were posted.
func (p *posting) sheet() *form.Sheet {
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
		case field.Pointer == ask.CommentPointer && p.requestsChanges() && p.commentWithEdits() == "":
			message = p.locale.T("approval.sayChanges")
		case field.Pointer == ask.CommentPointer && p.wordsEdits() && utf8.RuneCountInString(p.comment()) <= ask.MaxComment:
			message = p.locale.T("approval.editsTooLong")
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
		case p.sendsAnswer() && field.Pointer != ask.DecisionPointer && page.Sheet.Blame(field.Pointer, message):
		case extra >= 0:
			n := page.Extras[extra]
			n.Error, page.Faults = message, append(page.Faults, form.Fault{ID: n.ID, Label: n.Label, Message: message})
		}
	}
}

// sendsAnswer reports whether the post's fields are meant to be recorded.
func (p *posting) sendsAnswer() bool {
	return p.link.Approval == nil || p.choice() == render.ChoiceApprove
}

// offerNotSecret adds the box for saying that something is no secret. Once there, it stays.
func (p *posting) offerNotSecret(page *render.FormPage, found bool) {
	subject, ticked := p.post.Get(render.InputSecretSeen), p.post.Has(render.InputNotSecret)
	if found {
		subject, ticked = p.secretSubject(), p.vouches()
	}
	switch {
	case subject == render.SecretInDecline && page.Decline != nil:
		page.Decline.NotSecret = render.NotSecretNode(p.locale, subject, ticked)
	case subject != "":
		page.Extras = append(page.Extras, render.NotSecretNode(p.locale, render.SecretInAnswer, ticked))
	}
}

// secretSubject returns what this post would store, and so what the check for secrets reads.
func (p *posting) secretSubject() string {
	if p.declining() && p.link.Approval == nil {
		return render.SecretInDecline
	}
	return render.SecretInAnswer
}

// vouches reports whether the person has said that what they send is no secret. Their word on a decline is none on an answer.
func (p *posting) vouches() bool {
	return p.post.Has(render.InputNotSecret) && cmp.Or(p.post.Get(render.InputSecretSeen), p.secretSubject()) == p.secretSubject()
}

// minutes is how long to wait, rounded up.
func minutes(e *fault.Error) int { return wire.MinutesToWait(e.RetryAfter) }
