package admin

import (
	"net/http"
	"net/url"
	"strings"

	"sayso/app/auth"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/render/dashboard"
)

// signedIn lets only a browser with a sign-in's cookie through. No other credential is looked at.
func signedIn(do action) action {
	return func(v *visit) error {
		err := v.authenticate()
		switch {
		case err == nil:
			return do(v)
		case !fault.Is(err, fault.Unauthorized):
			return err
		case v.r.Method == http.MethodPost:
			return v.toSignIn(v.pageBefore(), url.Values{auth.TroubleParam: {string(dashboard.NothingDone)}})
		}
		return v.toSignIn(strings.TrimPrefix(v.r.URL.Path, "/admin"), url.Values{})
	}
}

func (v *visit) authenticate() (err error) {
	v.signIn, v.principal, err = v.SignIns.Authenticate(v.ctx, auth.Cookie(v.r, identity.Dashboard))
	return err
}

// pageBefore returns the page that a form was posted from, or "".
func (v *visit) pageBefore() string {
	from, err := url.Parse(v.r.Referer())
	if err != nil || !strings.HasPrefix(from.Path, v.root()) {
		return ""
	}
	return strings.TrimPrefix(from.Path, v.root())
}

func (v *visit) toSignIn(next string, query url.Values) error {
	if len(next) > 1 {
		query.Set("next", next)
	}
	return v.goTo("/sign-in", query)
}
