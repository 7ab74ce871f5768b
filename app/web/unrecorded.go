package web

import (
	"maps"
	"net/http"
	"net/url"
	"slices"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// showAnswered is for a post to a link, or from a page, that has its response already.
// Why it was refused is nil where it was not meant to be sent.
func (p *posting) showAnswered(why error) error {
	own := p.link.OwnsResponse()
	unrecorded, omits, err := p.unrecorded(p.link.Recorded())
	if err != nil {
		return err
	}
	declined := p.link.Response.Decision == string(wire.DecisionDeclined)
	edited := why != nil && (omits || p.declining() != declined)
	if own && !edited && len(unrecorded) == 0 {
		return p.receipt(p.link.Response, p.link.Recent)
	}
	words := "already"
	if own {
		words = p.receiptWords(p.link.Response, false)
	}
	page, err := p.receiptPage(p.link.Response, words)
	if err != nil {
		return err
	}
	page.Unrecorded = unrecorded
	switch {
	case own && declined && why == nil: // the fields were never meant to be sent
	case own:
		page.Notice = page.T("end.changedSince")
	case why != nil || len(unrecorded) > 0:
		page.Notice = page.T("end.notRecorded")
	}
	if p.link.Refusal == nil && len(unrecorded) > 0 { // an open link, on a device that a second person may be using
		page.Separate = separateAnswer(p.post)
	}
	return p.page(http.StatusConflict, render.End(page))
}

// separateAnswer returns the inputs that bring a page back under a new nonce.
func separateAnswer(post url.Values) []form.Hidden {
	passing := []string{render.InputNonce, render.InputCheck, render.InputSolution, render.InputSaved, render.InputNewest, form.ActionName}
	return slices.DeleteFunc(render.HiddenInputs(post), func(input form.Hidden) bool { return slices.Contains(passing, input.Name) })
}

// showEnded says why a link takes no answer, over what was entered.
func (p *posting) showEnded(why error) error {
	unrecorded, _, err := p.unrecorded(nil)
	if err != nil {
		return err
	}
	status := fault.Explain(p.r.Context(), p.Log, why).Code.Status()
	page := p.refusalPage(why)
	page.Unrecorded = unrecorded
	if len(unrecorded) > 0 || !p.post.Has(form.ActionName) {
		page.Notice = page.T("end.notRecorded")
	}
	return p.page(status, render.End(page))
}

// unrecorded words what the post holds beyond a response, which may be nil, and reports whether it lacks some of that.
func (p *posting) unrecorded(recorded *store.Response) (asides []form.Aside, omits bool, err error) {
	if recorded == nil {
		recorded = &store.Response{}
	}
	asides, omits, err = p.unrecordedFields(jsontree.Stored(recorded.Data))
	comment := ask.TidyComment(p.comment())
	if recorded.ChangesRequested && p.commentWithEdits() == recorded.Comment {
		asides, comment = nil, recorded.Comment
	}
	choice := p.choice()
	known := slices.Contains([]string{render.ChoiceApprove, render.ChoiceChanges, render.ChoiceDecline, render.ChoiceDelegate}, choice)
	if p.link.Approval != nil && known && choice != render.ChoiceOf(recorded.Decision, recorded.ChangesRequested) {
		asides = append(asides, form.Aside{Label: p.locale.T("approval.decision"), Text: p.locale.T("approval." + choice)})
	}
	asides = append(asides, delegationAsides(p.locale, delegateIn(p.post), "")...)
	if comment != "" && comment != recorded.Comment {
		asides = append(asides, form.Aside{Label: p.locale.T("end.comment"), Text: comment})
	}
	if len(asides) > 0 || !p.link.OwnsResponse() { // beside an answer that arrived whole, they have served their turn
		asides = append(asides, render.ReadAsides(p.post)...)
	}
	return asides, omits || comment == "" && recorded.Comment != "", err
}

// unrecordedFields reads the post by the form that its page showed.
func (p *posting) unrecordedFields(recorded *jsontree.Value) (asides []form.Aside, omits bool, err error) {
	f, env := p.form, p.env
	if p.outdated() {
		earlier, err := p.Ask.EarlierRevision(p.r.Context(), p.link, p.revision())
		if err != nil || earlier == nil {
			return form.PostedTexts(p.post), false, err
		}
		f, env, err = p.formOf(earlier)
		if err != nil {
			return nil, false, err
		}
	}
	sent, err := p.Ask.Uploads(p.r.Context(), p.link, recorded.Strings())
	maps.Copy(env.Uploads, sent)
	asides, omits = f.Unrecorded(env, p.post, recorded)
	if p.link.Content.Schema == "" && len(asides) == 1 {
		asides[0].Label = p.locale.T("form.answer")
	}
	return asides, omits, err
}

// typedForNoLink returns what was typed on a page whose link leads nowhere any more, and so to no form to read it by.
func (v *visit) typedForNoLink() []form.Aside {
	if v.r.Method != http.MethodPost || v.origins.Check(v.r) != nil { // another site must not put its words on our page
		return nil
	}
	if v.bodyType() == formType {
		_ = wire.ParseForm(v.w, v.r, maxFormBytes) // what cannot be read cannot be shown
	}
	post := v.r.PostForm
	if !post.Has(render.InputNonce) {
		return nil
	}
	return v.typedIn(post)
}

// typedIn words a post without its form.
func (v *visit) typedIn(post url.Values) []form.Aside {
	return slices.Concat(form.PostedTexts(post), render.ReadAsides(post), delegationAsides(v.locale, delegateIn(post), ask.TidyComment(commentIn(post))))
}
