package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"sayso/app/approval"
	"sayso/app/ask"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
	"sayso/render/locale"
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
	page.Next = v.nextInInbox()
	switch {
	case retired.Returned:
		page.Tone, page.Headline, page.Text = render.Trouble, page.T("end.undelivered"), page.T("end.undelivered.returned")
	case sent.EmailStatus == wire.EmailFailed:
		page.Tone, page.Headline, page.Text = render.Trouble, page.T("end.undelivered"), page.T("end.undelivered.text")
	case sent.DelegateTo != "":
		page.Tone, page.Text = render.Done, page.T("end.delegated.to", "Email", render.Isolate(sent.DelegateTo))
	default:
		page.Tone = render.Done
	}
	if retired.Returned && sent.DelegateTo != "" { // they will want to check the one, and to use the other again
		page.Unrecorded = delegationAsides(page.Locale, sent.DelegateTo, sent.Comment)
	}
	typed := v.typedForNoLink()
	if !v.r.PostForm.Has(render.InputNonce) || repeatsDelegation(v.r.PostForm, retired) {
		return v.page(http.StatusOK, render.End(page))
	}
	page.Unrecorded = typed
	page.Notice = page.T("end.delegated.stands")
	return v.page(http.StatusConflict, render.End(page))
}

// repeatsDelegation reports whether a post is the one that passed the seat on, or its code, sent twice.
// So is the device's draft of that page, which the script posts with an action after a lost reply.
func repeatsDelegation(post url.Values, retired *ask.RetiredError) bool {
	if post.Has(render.InputConfirmation) {
		return true
	}
	_, address, _ := wire.ParseAddress(delegateIn(post))
	decides := choiceIn(post) != render.ChoiceDelegate && !post.Has(form.ActionName)
	return !decides && retired.Recorded(address, ask.TidyComment(commentIn(post)))
}

func delegationAsides(words *locale.Locale, address, comment string) []form.Aside {
	asides := []form.Aside{{Label: words.T("delegate.address"), Text: address}, {Label: words.T("end.comment"), Text: comment}}
	return slices.DeleteFunc(asides, func(a form.Aside) bool { return a.Text == "" })
}
