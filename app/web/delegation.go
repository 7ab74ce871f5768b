package web

import (
	"net/http"
	"net/url"
	"strings"

	"sayso/app/approval"
	"sayso/app/ask"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
)

func delegateIn(post url.Values) string {
	return strings.TrimSpace(strings.ToValidUTF8(post.Get(render.InputDelegate), "\uFFFD"))
}

// refuseDelegate shows why a seat was not passed on, over all that the page held.
func (p *posting) refuseDelegate(refusal *ask.PassError) error {
	id := map[approval.PassRefusal]string{
		ask.NoAddress: "address", ask.WithDecision: "either", approval.OtherDomain: "domain", approval.NotAllowed: "barred", approval.AlreadySeated: "seated",
	}[refusal.Why]
	if id == "" {
		id = "impossible"
	}
	page := p.redrawn()
	message := page.T("delegate.error."+id, "Domain", render.Isolate(refusal.Domain))
	page.Delegate = &render.Delegate{Address: delegateIn(p.post), Error: message}
	page.Faults = append(page.Faults, form.Fault{ID: render.InputDelegate, Label: page.T("delegate.address"), Message: message})
	return p.page(http.StatusUnprocessableEntity, render.Form(page))
}

// showDelegated is the page of a link whose holder has passed their seat on.
func (v *visit) showDelegated(retired *ask.RetiredError) error {
	sent := retired.Delegation
	v.useZone(v.r.URL.Query().Get(render.InputZone))
	page := v.retiredPage(retired)
	page.Tone = render.Done
	if sent.DelegateTo != "" {
		page.Text = page.T("end.delegated.to", "Email", render.Isolate(sent.DelegateTo))
	}
	typed := v.typedForNoLink()
	if !v.r.PostForm.Has(render.InputNonce) || repeatsDelegation(v.r.PostForm, sent) {
		return v.page(http.StatusOK, render.End(page))
	}
	page.Unrecorded = typed
	page.Notice = page.T("end.delegated.stands")
	return v.page(http.StatusConflict, render.End(page))
}

// repeatsDelegation reports whether a post is the one that passed the seat on, or its code, sent twice.
func repeatsDelegation(post url.Values, sent *wire.Sent) bool {
	if post.Has(render.InputConfirmation) {
		return true
	}
	_, address, _ := wire.ParseAddress(delegateIn(post))
	return choiceIn(post) == render.ChoiceDelegate && address == sent.DelegateTo && ask.TidyComment(commentIn(post)) == sent.Comment
}
