package admin

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"sayso/app/fault"
)

const cookieName = "sayso_admin"

// signedIn lets only a browser with a sign-in's cookie through. No other credential is looked at.
func signedIn(do action) action {
	return func(v *visit) (err error) {
		var token string
		if cookie, err := v.r.Cookie(cookieName); err == nil {
			token = cookie.Value
		}
		v.signIn, v.principal, err = v.SignIns.Authenticate(v.ctx, token)
		switch next := strings.TrimPrefix(v.r.URL.Path, "/admin"); {
		case err == nil:
			return do(v)
		case !fault.Is(err, fault.Unauthorized):
			return err
		case v.r.Method == http.MethodGet && len(next) > 1:
			return v.goTo("/sign-in", url.Values{"next": {next}})
		}
		return v.goTo("/sign-in", nil)
	}
}

// setCookie deletes the cookie if its life is negative. It is Lax so that a link in a mail
// opens its page, and its path keeps it from the pages that draw an agent's forms.
func (v *visit) setCookie(token string, life time.Duration) {
	http.SetCookie(v.w, &http.Cookie{ //nolint:gosec // on plain http a Secure cookie would never come back
		Name: cookieName, Value: token, Path: (&url.URL{Path: v.root()}).EscapedPath(), MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: v.BaseURL.Scheme == "https", SameSite: http.SameSiteLaxMode,
	})
}
