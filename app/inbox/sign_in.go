package inbox

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"sayso/app/auth"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render"
)

// nothingDone is the trouble of an action that came after its sign-in had ended.
const nothingDone identity.ProviderTrouble = "nothingDone"

// troubles are those that a query may name. Each has a message.
var troubles = map[identity.ProviderTrouble]string{
	identity.ProviderUnreachable: "signIn.trouble.unreachable", identity.ProviderRefused: "signIn.trouble.refused",
	identity.VisitStale: "signIn.trouble.stale", identity.ReplyInvalid: "signIn.trouble.invalid",
	identity.AddressUnverified: "signIn.trouble.unverified", identity.SignInNotRecent: "signIn.trouble.notRecent",
	auth.Busy: "signIn.trouble.busy", nothingDone: "signIn.trouble.nothingDone",
}

// toSignIn leads back afterwards to the page that was asked for, or whose form was sent.
func (v *visit) toSignIn() error {
	query := url.Values{}
	if next := strings.TrimSuffix(strings.TrimSuffix(v.r.URL.Path, "/end"), "/"); next != "/inbox" {
		query.Set(render.InputNext, next)
	}
	if v.r.Method == http.MethodPost {
		query.Set(auth.TroubleParam, string(nothingDone))
	}
	return v.goTo("/sign-in", query)
}

func (v *visit) signInPage() render.SignInPage {
	page := render.SignInPage{Frame: v.frame(), ProviderURL: v.Browsers.ProviderURL(auth.Retry(v.r, identity.Inbox)), Next: auth.Next(v.r)}
	if v.Browsers.MailsLinks && auth.Demand(v.r) == identity.AnyTime { // any demand is one that only the provider can meet
		page.MailPath = v.root() + "/sign-in"
	}
	return page
}

func (v *visit) offerSignIn() error {
	if v.authenticate() == nil && auth.MaySkipSignInPage(v.r) {
		v.Browsers.GoOn(v.w, v.r, identity.Inbox, auth.Next(v.r))
		return nil
	}
	page := v.signInPage()
	if message, known := troubles[auth.Trouble(v.r)]; known {
		page.Notice = v.words.T(message)
	}
	if v.hasJustDone(doneSignOut) {
		page.Notice = v.words.T("signIn.signedOut")
	}
	return v.show(render.SignIn(page))
}

func (v *visit) mailLink() error {
	page := v.signInPage()
	if page.MailPath == "" {
		return v.show(render.SignIn(page))
	}
	page.Email = v.input(render.InputEmail)
	_, address, ok := wire.ParseAddress(page.Email)
	if !ok {
		page.Error = v.words.T("delegate.error.address")
		return v.respond(http.StatusUnprocessableEntity, render.SignIn(page))
	}
	err := v.Browsers.MailLink(v.r, identity.LinkOrder{Area: identity.Inbox, Address: address, Lang: v.words.Lang, Next: page.Next})
	if tooMany, limited := errors.AsType[auth.TooManyLinks](err); limited {
		page.Error = v.words.T("signIn.tooMany", "Count", tooMany.MinutesToWait)
		return v.respond(http.StatusTooManyRequests, render.SignIn(page))
	}
	if err != nil {
		return err
	}
	again := url.URL{Path: page.MailPath, RawQuery: url.Values{render.InputNext: {page.Next}}.Encode()}
	return v.show(render.LinkSent(render.LinkSentPage{Frame: v.frame(), Email: address, AgainURL: again.String(), Life: identity.LinkLife}))
}

func (v *visit) showLink() error {
	address, err := v.Browsers.PeekLink(v.r, identity.Inbox)
	if err != nil {
		return v.refuseLink(err)
	}
	return v.show(render.SpendLink(render.SpendLinkPage{Frame: v.frame(), Email: address, Nonce: rand.Text()}))
}

func (v *visit) spendLink() error {
	if err := v.Browsers.SpendLink(v.w, v.r, identity.Inbox); err != nil {
		return v.refuseLink(err)
	}
	return nil
}

func (v *visit) refuseLink(err error) error {
	if !fault.Is(err, fault.Unauthorized) {
		return err
	}
	message := "signIn.trouble.spent"
	if v.authenticate() == nil { // as when it was opened in two tabs
		message = "signIn.trouble.spent.signedIn"
	}
	page := v.signInPage()
	page.Notice = v.words.T(message)
	return v.respond(http.StatusGone, render.SignIn(page))
}

func (v *visit) signOut() error {
	if err := v.Browsers.SignOut(v.w, v.r, identity.Inbox); err != nil {
		return err
	}
	if next := auth.Next(v.r); next != "" {
		v.Browsers.GoOn(v.w, v.r, identity.Inbox, next)
		return nil
	}
	return v.finish("/sign-in", doneSignOut)
}
