package web

import (
	"errors"
	"net/http"
	"net/url"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/render"
)

func (d *door) inboxPath() string { return d.BaseURL.Path + "/inbox" }

// hereAfterSignIn is the link as the page that follows a sign-in.
func (v *visit) hereAfterSignIn() string { return "/r/" + v.token }

// addAccount says whom the browser is signed in as, or offers the inbox to someone who could have one.
func (v *visit) addAccount(f *render.Frame) {
	switch l := v.link; {
	case l.Person != nil:
		f.InboxURL, f.SignedInAs = v.inboxPath(), l.Person.Address()
	case l.Recipient != nil && l.Recipient.Email != "" && v.Browsers.Offered():
		f.InboxURL = v.inboxPath()
	}
}

// skipCodesURL returns where an approver who would need a code can sign in instead, or "".
func (v *visit) skipCodesURL() string {
	if !v.link.Approval.NeedsCode || !v.Browsers.Offered() || v.link.Request.Preview {
		return ""
	}
	return v.BaseURL.Path + identity.Inbox.SignInPath() + "?" + url.Values{"next": {v.hereAfterSignIn()}}.Encode()
}

// providerURL leads to the provider and back to the link. It is empty where there is no provider.
func (v *visit) providerURL(demand identity.Demand) string {
	return v.Browsers.ProviderURL(identity.Visit{Area: identity.Inbox, Demand: demand, Next: v.hereAfterSignIn()})
}

// showSignInFirst shows an approval without its form, which could not be sent as this browser is signed in.
func (v *visit) showSignInFirst() error {
	l := v.link
	page := render.SignInFirstPage{Frame: v.frame(), Heading: v.heading(), Email: l.Recipient.Email, NeedsSSO: l.Approval.NeedsSSO()}
	page.OtherPerson = errors.Is(l.Approval.SignInRefusal, ask.ErrOtherPerson)
	if page.OtherPerson {
		page.ProviderURL, page.SignOutPath, page.Next = v.providerURL(identity.Anew), v.inboxPath()+"/sign-out", v.hereAfterSignIn()
	} else {
		page.ProviderURL = v.providerURL(identity.Recently)
	}
	return v.page(http.StatusOK, render.SignInFirst(page))
}

// refuseSignIn keeps what was entered, while they sign in in another tab.
func (p *posting) refuseSignIn(why error) error {
	page := p.redrawn()
	switch {
	case errors.Is(why, ask.ErrOtherPerson):
		page.Notice, page.SignInURL = page.T("signIn.refused.other"), p.path()
	case p.Browsers.HasProvider():
		page.Notice, page.SignInURL = page.T("signIn.refused.lapsed"), p.providerURL(identity.Recently)
	default:
		page.Notice = page.T("signIn.first.noProvider")
	}
	return p.page(http.StatusForbidden, render.Form(page))
}

// nextInInbox leads someone who is signed in on from a link that has ended. It returns nil for anyone else.
func (v *visit) nextInInbox() *render.NextInInbox {
	if v.cookie == "" || v.link != nil && !v.link.IsOwn() {
		return nil
	}
	waiting, err := v.Person.Next(v.r.Context(), v.cookie)
	if err != nil {
		fault.Log(v.r.Context(), v.Log, err) // the page has more to say than this
		return nil
	}
	next := &render.NextInInbox{InboxURL: v.inboxPath()}
	if waiting != nil {
		next.Item = render.InboxItem{Title: waiting.Title, Requester: waiting.Requester, IsApproval: waiting.IsApproval, URL: v.linkPath(waiting.Token)}
	}
	return next
}
