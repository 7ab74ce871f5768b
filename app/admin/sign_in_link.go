package admin

import (
	"crypto/rand"
	"net/http"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/render/dashboard"
)

func (v *visit) showLink() error {
	who, err := v.Browsers.PeekLink(v.r, identity.Dashboard)
	if err != nil {
		return v.refuseLink(err)
	}
	return v.show(dashboard.SpendLink(v.frame(), who, rand.Text()))
}

func (v *visit) spendLink() error {
	if err := v.Browsers.SpendLink(v.w, v.r, identity.Dashboard); err != nil {
		return v.refuseLink(err)
	}
	return nil
}

func (v *visit) refuseLink(err error) error {
	if !fault.Is(err, fault.Unauthorized) {
		return err
	}
	page := v.signInPage()
	page.Trouble = dashboard.LinkSpent
	if v.authenticate() == nil { // as when it was opened in two tabs
		page.SignedInAs = v.signIn.Who
	}
	return v.respond(http.StatusGone, dashboard.AskForLink(page))
}
