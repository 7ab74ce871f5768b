package web

import (
	"cmp"
	"net/http"
	"net/url"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/jsontree"
	"sayso/store"
)

// codePage shows the decision that waits, and asks for its code.
func (v *visit) codePage(status int, notice, problem string) error {
	c := v.link.Confirmation
	answer, err := v.review(c.Data)
	if err != nil {
		return err
	}
	return v.page(status, render.Code(render.CodePage{
		Frame: v.frame(), Path: v.path(), ConfirmationID: c.ID, Title: v.link.Content.Title, Email: v.link.Recipient.Email,
		Decision: c.Decision, Comment: c.Comment, Changes: render.ChangeFacts(v.locale, c.Changes), Answer: answer, Notice: notice, Error: problem,
	}))
}

// lockedPage says what to do after too many wrong codes.
func (v *visit) lockedPage() render.EndPage {
	if !v.link.LockedUntil.Before(v.link.Request.ExpiresAt) {
		return v.endPage(render.Trouble, "lockedForGood")
	}
	page := v.endPage(render.Trouble, "locked")
	page.At, page.AtLabel = v.moment(v.link.LockedUntil), page.T("end.locked.until")
	return page
}

// codeStep takes what the code page posts.
func (p *posting) codeStep() error {
	ctx, held := p.r.Context(), cmp.Or(p.link.Confirmation, p.link.Lapsed)
	var err error
	switch p.post.Get(render.InputStep) {
	case render.StepResend:
		if err = p.Service.Resend(ctx, p.link); err == nil {
			return p.afterCodeStep(http.StatusOK, "code.resent", "")
		}
	case render.StepWithdraw:
		if err = p.Service.Withdraw(ctx, p.link); err == nil {
			return p.decideAgain(http.StatusOK, held, "")
		}
	default:
		var response store.Response
		sub := ask.Submission{ConfirmationID: p.post.Get(render.InputConfirmation), Code: p.post.Get(render.InputCode)}
		if response, err = p.Service.Answer(ctx, p.link, sub); err == nil {
			return p.thank(&response)
		}
	}
	switch e := fault.From(err); e.Code {
	case fault.WrongCode:
		return p.afterCodeStep(e.Code.Status(), "", "code.wrong")
	case fault.RateLimited:
		wire.SetRetryAfter(p.w, e)
		return p.afterCodeStep(e.Code.Status(), "code.tooMany", "")
	case fault.Updated:
		return p.decideAgain(e.Code.Status(), nil, "code.over")
	case fault.AlreadyAnswered:
		return p.refuse(err)
	default:
		return err
	}
}

// afterCodeStep shows how the link stands now, with the messages of these ids.
func (p *posting) afterCodeStep(status int, notice, problem string) error {
	switch err := p.reopen(); {
	case err != nil:
		return err
	case !p.link.LockedUntil.IsZero():
		return p.page(status, render.End(p.lockedPage()))
	case p.link.Confirmation == nil:
		return p.decideAgain(status, p.link.Lapsed, "code.over")
	case problem != "":
		return p.codePage(status, "", p.locale.T(problem))
	}
	return p.codePage(status, p.locale.T(notice), "")
}

// decideAgain goes back to the form, with what the person had entered but not their choice.
func (p *posting) decideAgain(status int, held *store.Confirmation, notice string) error {
	env, shown := p.env, p.post.Get(render.InputConfirmation)
	if p.post = (url.Values{}); held != nil && held.ID == shown {
		p.post.Set(render.InputComment, held.Comment)
		if data, _ := jsontree.Parse([]byte(held.Data)); data != nil && !p.link.LocksPrefill() {
			env.Prefill = data
		}
	}
	page := p.formPage(p.form.Draw(env, nil))
	if notice != "" {
		page.Notice = p.locale.T(notice)
	}
	return p.page(status, render.Form(page))
}
