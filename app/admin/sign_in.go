package admin

import (
	"errors"
	"fmt"
	"net/http"

	"sayso/app/auth"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

func (v *visit) signInPage() dashboard.SignInPage {
	return dashboard.SignInPage{
		Frame: v.frame(), CanMail: v.Browsers.MailsLinks, ProviderURL: v.Browsers.ProviderURL(auth.Retry(v.r, identity.Dashboard)),
		Next: auth.Next(v.r), Trouble: dashboard.SignInTrouble(auth.Trouble(v.r)),
	}
}

func (v *visit) offerSignIn() error {
	page := v.signInPage()
	if auth.MaySkipSignInPage(v.r) && v.authenticate() == nil {
		v.Browsers.GoOn(v.w, v.r, identity.Dashboard, page.Next)
		return nil
	}
	return v.show(dashboard.AskForLink(page))
}

func (v *visit) mailLink() error {
	page := v.signInPage()
	if !page.CanMail {
		return v.show(dashboard.AskForLink(page))
	}
	page.Email = v.input("email")
	_, address, ok := wire.ParseAddress(page.Email)
	if !ok {
		page.Error = "Enter an email address, such as ava@example.com."
		return v.respond(http.StatusUnprocessableEntity, dashboard.AskForLink(page))
	}
	err := v.Browsers.MailLink(v.r, identity.LinkOrder{Area: identity.Dashboard, Address: address, Next: page.Next})
	if tooMany, limited := errors.AsType[auth.TooManyLinks](err); limited {
		page.Error = fmt.Sprintf("No link was sent, since several have just been requested for this address. Use the newest, or try again in %d min.", tooMany.MinutesToWait)
		return v.respond(http.StatusTooManyRequests, dashboard.AskForLink(page))
	}
	if err != nil {
		return err
	}
	return v.show(dashboard.LinkSent(v.frame(), int(identity.LinkLife.Minutes())))
}

func (v *visit) signOut() error {
	if err := v.Browsers.SignOut(v.w, v.r, identity.Dashboard); err != nil {
		return err
	}
	return v.finish("/sign-in", dashboard.DoneSignOut)
}
