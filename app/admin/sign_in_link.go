package admin

import (
	"net/http"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/render/dashboard"
	"sayso/render/typed"
)

// token drops the punctuation and capitals that chat programs and people add to a link.
func (v *visit) token() string {
	return typed.Token(v.r.PathValue("token"))
}

func (v *visit) showLink() error {
	link, err := v.SignIns.Peek(v.ctx, v.token())
	if err != nil {
		return v.refuseLink(err)
	}
	return v.show(dashboard.SpendLink(v.frame(), link.Who))
}

func (v *visit) spendLink() error {
	if _, err := v.SignIns.Peek(v.ctx, v.token()); err != nil { // so that guesses do not take the writer
		return v.refuseLink(err)
	}
	cookie, err := v.SignIns.Spend(v.ctx, v.token())
	if err != nil {
		return v.refuseLink(err)
	}
	v.setCookie(cookie, identity.SignInLife)
	return v.goTo(v.next(), nil)
}

func (v *visit) refuseLink(err error) error {
	if !fault.Is(err, fault.Unauthorized) {
		return err
	}
	if err := v.Limits.Failures.Take(v.Clients.Address(v.r)); err != nil {
		return err
	}
	page := v.signInPage()
	page.Spent = true
	return v.respond(http.StatusGone, dashboard.AskForLink(page))
}
