package web

import (
	"errors"
	"net/http"
	"net/url"
	"time"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// codeNews is what a post to the code page came to. It travels in the redirect's query,
// so that reloading repeats nothing. The page says it only where the link's state bears it out.
type codeNews string

const (
	codeNewsParam = "code"
	codeSeenParam = "seen" // which decision an out-of-date page showed

	codeWrong   codeNews = "wrong"
	codeMissing codeNews = "missing"
	codeResent  codeNews = "resent"
	codeLimit   codeNews = "limit"
	codeStale   codeNews = "stale"
	codeTrouble codeNews = "trouble"
)

// codeStep takes what the code page posts, and redirects unless the database has failed it.
func (p *posting) codeStep() error {
	ctx, id := p.r.Context(), p.post.Get(render.InputConfirmation)
	var news codeNews
	var err error
	switch p.post.Get(render.InputStep) {
	case render.StepResend:
		p.incoming.End() // this waits for the code to go out
		news, err = codeResent, p.Ask.Resend(ctx, p.link, id)
	case render.StepWithdraw:
		err = p.Ask.Withdraw(ctx, p.link, id)
	default:
		_, err = p.Ask.Submit(ctx, p.link, ask.Submission{
			ConfirmationID: id, Code: p.post.Get(render.InputCode), Nonce: p.post.Get(render.InputNonce), Zone: p.zone,
		})
	}
	if errors.Is(err, store.ErrUnavailable) { // a redirect would lose the code, and its page may fail too
		return err
	}
	if err != nil {
		fault.Log(ctx, p.Log, err)
		news = newsOf(err)
	}
	query := url.Values{}
	if news != "" {
		query.Set(codeNewsParam, string(news))
	}
	if news == codeStale {
		query.Set(codeSeenParam, ask.StemOf(id))
	}
	return p.redirect(query)
}

// newsOf is empty where the link's own page tells what happened, as for a lock-out or an end.
func newsOf(err error) codeNews {
	switch code := fault.From(err).Code; {
	case errors.Is(err, ask.ErrCodeOver):
		return codeStale
	case errors.Is(err, ask.ErrNoCode):
		return codeMissing
	case code == fault.WrongCode:
		return codeWrong
	case code == fault.RateLimited:
		return codeLimit
	case code == fault.Unavailable, code == fault.Internal:
		return codeTrouble
	}
	return ""
}

// showCode shows the decision that waits, and asks for its code.
func (v *visit) showCode() error {
	seat, held := v.link.Approval, v.link.Approval.Held
	v.useZone(heldPost(v.link).Get(render.InputZone))
	decision, err := v.heldDecision()
	if err != nil {
		return err
	}
	wait := v.link.Approval.CodeWait
	page := render.CodePage{
		Frame: v.frame(), Path: v.path(), ConfirmationID: held.ID, Nonce: v.link.NewNonce(), Zone: v.zoneName(),
		Title: v.link.Content.Title, Description: v.link.Content.Description, Approval: v.approval(),
		Email: v.link.Recipient.Email, Held: decision,
		Sent: wire.EmailStatus(held.EmailStatus) == wire.EmailSent, Failed: wire.EmailStatus(held.EmailStatus) == wire.EmailFailed, AtLimit: wait > 0,
	}
	page.Attachments, page.SkipCodesURL = v.attachments(), v.skipCodesURL()
	switch news := codeNews(v.r.URL.Query().Get(codeNewsParam)); {
	case news == codeWrong && seat.TriesLeft < ask.MaxTries:
		page.Error = page.T("code.wrong", "Count", seat.TriesLeft)
	case news == codeMissing:
		page.Error = page.T("code.missing")
	case news == codeResent && page.Sent:
		page.Notice = page.T("code.resent")
	case news == codeLimit && page.AtLimit && page.Sent:
		page.Notice = page.T("code.tooMany", "Count", wire.MinutesToWait(wait))
	case news == codeStale && v.r.URL.Query().Get(codeSeenParam) == ask.StemOf(held.ID):
		page.Notice = page.T("code.stale")
	case news == codeStale:
		page.Notice = page.T("code.replaced")
	case news == codeTrouble:
		page.Notice = page.T("code.trouble")
	case page.AtLimit && (news == codeLimit || page.Failed):
		page.Notice = page.T("code.wait", "Count", wire.MinutesToWait(wait))
	}
	return v.page(http.StatusOK, render.Code(page))
}

func (v *visit) heldDecision() (render.HeldDecision, error) {
	held := v.link.Approval.Held
	answer, edits, err := v.review(held.Data, held.Changes, v.link.Now)
	return render.HeldDecision{
		Choice: render.ChoiceOf(held.Decision, held.ChangesRequested), DelegateTo: held.DelegateEmail, Comment: held.Comment, Edits: edits, Answer: answer,
	}, err
}

// showBesideHeld gives someone who is signed in a fresh form, with what was sent before above it. That may have been
// anyone's who holds the link, and no code page will follow to show them edits that they had not noticed.
func (v *visit) showBesideHeld() error {
	page, pageErr := v.freshPage()
	decision, heldErr := v.heldDecision()
	if err := errors.Join(pageErr, heldErr); err != nil {
		return err
	}
	page.Held, page.Notice = &decision, page.T("code.signedIn")
	return v.page(http.StatusOK, render.Form(page))
}

// heldPost returns what the page of a held decision had on it. It is empty where the decision came as JSON.
func heldPost(l *ask.Link) url.Values {
	post, _ := url.ParseQuery(l.Approval.Held.Post) // Encode wrote it
	return post
}

// showUnconfirmed goes back to the form, with all that the person entered but their choice.
func (v *visit) showUnconfirmed() error {
	held, post := v.link.Approval.Held, heldPost(v.link)
	for _, name := range []string{render.InputDecision, render.InputNonce, render.InputCheck, form.ActionName} {
		post.Del(name)
	}
	if !post.Has(render.InputComment) { // the held one may have the edits in it, which are in their fields again
		post.Set(render.InputComment, held.Comment)
	}
	post.Set(render.InputDelegate, held.DelegateEmail)
	p, err := v.newPosting(post)
	if err != nil {
		return err
	}
	var page render.FormPage
	switch {
	case held.Post == "":
		page, err = p.heldDataPage()
	case p.revision() != v.link.Request.Revision:
		page, err = p.updatedPage()
	default:
		page = p.redrawn()
	}
	if err != nil {
		return err
	}
	page.Fresh = true // sending cleared the device's draft, so one that it has now is newer, or the decision was someone else's
	if page.Notice == "" {
		page.Notice = page.T(whyUnconfirmed(v.link.Approval))
	}
	wait := v.link.Approval.CodeWait
	if wait > 0 {
		page.Notice += " " + page.T("code.wait", "Count", wire.MinutesToWait(wait))
	}
	return v.page(http.StatusOK, render.Form(page))
}

// whyUnconfirmed returns the message that says why no code confirms a held decision.
func whyUnconfirmed(seat *ask.Seat) string {
	switch held := seat.Held; {
	case seat.Outdated && held.DelegateEmail != "":
		return "code.outdated.delegated"
	case seat.Outdated:
		return "code.outdated"
	case held.ID == "":
		return "code.withdrawn"
	case wire.EmailStatus(held.EmailStatus) != wire.EmailSent:
		return "code.unsent"
	}
	return "code.over"
}

// heldDataPage is the form with the answer of a decision that came as JSON.
func (p *posting) heldDataPage() (page render.FormPage, err error) {
	held := p.link.Approval.Held
	page = p.formPage(p.form.DrawAnswer(p.env, jsontree.Stored(held.Data)))
	if p.link.Approval.Outdated {
		page.EditsOfLink = true
		_, page.DroppedEdits, err = p.review(held.Data, held.Changes, p.link.Now)
	}
	return page, err
}

// lockedPage says what to do after too many wrong codes.
func (v *visit) lockedPage(until time.Time) render.EndPage {
	if !until.Before(v.link.Request.ExpiresAt) {
		return v.endPage(render.Trouble, "lockedForGood")
	}
	page := v.endPage(render.Trouble, "locked")
	page.DraftKey, page.Path = "", "" // the link opens again, so the device keeps its draft
	page.At, page.AtLabel = v.moment(until), page.T("end.locked.until")
	return page
}
