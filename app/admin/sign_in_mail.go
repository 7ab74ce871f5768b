package admin

import (
	"net/http"
	"net/url"
	"regexp"

	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

// A stranger can choose the next page of a mailed link, so it can be nothing but a short path.
var plainPath = regexp.MustCompile(`^(/[a-z0-9_-]{1,40}){1,4}$`)

// next is the page to go on to after signing in.
func (v *visit) next() string { return plainPath.FindString(v.input("next")) }

func (v *visit) signInPage() dashboard.SignInPage {
	return dashboard.SignInPage{Frame: v.frame(), CanMail: v.MailSignIn != nil, Next: v.next()}
}

func (v *visit) offerSignIn() error { return v.show(dashboard.AskForLink(v.signInPage())) }

func (v *visit) mailLink() error {
	if v.MailSignIn == nil {
		return v.offerSignIn()
	}
	_, address, ok := wire.ParseAddress(v.input("email"))
	if !ok {
		page := v.signInPage()
		page.Email, page.Error = v.input("email"), "Enter an email address, such as ava@example.com."
		return v.respond(http.StatusUnprocessableEntity, dashboard.AskForLink(page))
	}
	if err := v.Limits.Failures.Take(v.Clients.Address(v.r)); err != nil {
		return err
	}
	var query string
	if next := v.next(); next != "" {
		query = "?" + url.Values{"next": {next}}.Encode()
	}
	// Apart from the reply, whose words and timing must not tell who is an admin.
	go func() {
		err := v.SignIns.MailLink(v.ctx, address, func(link string) error { return v.MailSignIn(v.ctx, address, link+query, identity.LinkLife) })
		if err != nil {
			v.Log.ErrorContext(v.ctx, "cannot mail a sign-in link", "error", err)
		}
	}()
	return v.show(dashboard.LinkSent(v.frame(), int(identity.LinkLife.Minutes())))
}
