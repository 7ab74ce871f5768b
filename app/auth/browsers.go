package auth

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"time"

	"sayso/app/fault"
	"sayso/app/guard"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/typed"
)

// Browsers signs browsers in and out, in the same way for the dashboard and for the inbox.
type Browsers struct {
	SignIns *identity.SignIns
	// Visits is nil where there is no provider.
	Visits     *identity.ProviderVisits
	MailsLinks bool
	BaseURL    *url.URL
	Limits     guard.Limits
	Clients    *guard.Clients
	Log        *slog.Logger
}

// HasProvider reports whether one can sign in at a provider.
func (b *Browsers) HasProvider() bool { return b.Visits != nil }

// Offered reports whether a person has any way to sign in.
func (b *Browsers) Offered() bool { return b.MailsLinks || b.HasProvider() }

// place is where an area lies, below the base URL.
type place struct {
	cookie string
	// root is the path of all that gets the cookie, and that a next page is below. home follows a sign-in without one.
	root, home string
}

// An admin's cookie is kept from the pages that draw an agent's forms. A person's must reach those very pages.
var places = map[identity.Area]place{
	identity.Dashboard: {"sayso_admin", "/admin", "/admin"},
	identity.Inbox:     {"sayso_person", "", "/inbox"},
}

// Cookie returns the cookie of a browser's sign-in to an area, or "".
func Cookie(r *http.Request, area identity.Area) string { return cookieValue(r, places[area].cookie) }

func cookieValue(r *http.Request, name string) string {
	cookie, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// SetCookie sets one for a path below the base URL, or deletes it if its life is negative.
// It is Lax, so that a link in a mail and the provider's redirect bring it.
func (b *Browsers) SetCookie(w http.ResponseWriter, name, path, value string, life time.Duration) {
	below := url.URL{Path: b.BaseURL.Path + path}
	if below.Path == "" {
		below.Path = "/"
	}
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // on plain http a Secure cookie would never come back
		Name: name, Value: value, Path: below.EscapedPath(), MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: b.BaseURL.Scheme == "https", SameSite: http.SameSiteLaxMode,
	})
}

// A stranger can choose the page that follows a sign-in, so that can be nothing but a short path.
var plainPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(/[a-z0-9_-]{1,40}){1,4}$`) })

// Next returns the page that a request wants to follow its sign-in, or "".
func Next(r *http.Request) string { return plainPath().FindString(r.FormValue("next")) }

// GoOn sends a browser to the page that follows a sign-in to an area.
func (b *Browsers) GoOn(w http.ResponseWriter, r *http.Request, area identity.Area, next string) {
	path := places[area].root + next
	if next == "" {
		path = places[area].home
	}
	b.redirect(w, r, path, nil)
}

func (b *Browsers) redirect(w http.ResponseWriter, r *http.Request, path string, query url.Values) {
	to := url.URL{Path: b.BaseURL.Path + path, RawQuery: query.Encode()}
	http.Redirect(w, r, to.String(), http.StatusSeeOther)
}

// enter gives a browser its cookie and sends it on. The sign-in that it had before ends, since nothing could use that again.
func (b *Browsers) enter(w http.ResponseWriter, r *http.Request, area identity.Area, cookie, next string) {
	if before := Cookie(r, area); before != "" && before != cookie {
		if err := b.SignIns.SignOut(r.Context(), area, before); err != nil {
			fault.Log(r.Context(), b.Log, err) // it runs out by itself
		}
	}
	b.SetCookie(w, places[area].cookie, places[area].root, cookie, identity.SignInLife)
	b.GoOn(w, r, area, next)
}

// SignOut ends a browser's sign-in to an area, if it has one.
func (b *Browsers) SignOut(w http.ResponseWriter, r *http.Request, area identity.Area) error {
	if err := b.SignIns.SignOut(context.WithoutCancel(r.Context()), area, Cookie(r, area)); err != nil {
		return err
	}
	b.SetCookie(w, places[area].cookie, places[area].root, "", -time.Second)
	return nil
}

// TooManyLinks is for an address that has been asked for too often. Every address is counted alike, so a page can say so.
type TooManyLinks struct{ MinutesToWait int }

func (TooManyLinks) Error() string { return "too many sign-in links have been asked for" }

// MailLink has a one-time link mailed, within the limits. Its error may be TooManyLinks.
func (b *Browsers) MailLink(r *http.Request, order identity.LinkOrder) error {
	if err := b.Limits.Failures.Take(b.Clients.Address(r)); err != nil {
		return err
	}
	name := string(order.Area) + " " + order.Address
	err := b.Limits.SignInMails.Check(name) // which spares the writer, and also remembers links that have been used
	if err == nil {
		err = b.SignIns.MailLink(r.Context(), order)
	}
	if fault.Is(err, fault.RateLimited) {
		return TooManyLinks{wire.MinutesToWait(fault.From(err).RetryAfter)}
	}
	if err != nil {
		return err
	}
	_ = b.Limits.SignInMails.Take(name) // only now, so that the limit never speaks of a link that was not queued
	return nil
}

// linkToken drops the punctuation and capitals that chat programs and people add to a link.
func linkToken(r *http.Request) string { return typed.Token(r.PathValue("token")) }

// PeekLink returns whom the one-time link of a request's path would sign in. One that is of no use is fault.Unauthorized.
func (b *Browsers) PeekLink(r *http.Request, area identity.Area) (who string, err error) {
	link, err := b.SignIns.Peek(r.Context(), area, linkToken(r))
	return link.Who, b.countGuess(r, err)
}

// SpendLink signs a browser in with that link, and sends it on.
func (b *Browsers) SpendLink(w http.ResponseWriter, r *http.Request, area identity.Area) error {
	cookie, err := b.SignIns.Spend(context.WithoutCancel(r.Context()), area, linkToken(r), r.PostFormValue("nonce"))
	if err != nil {
		return b.countGuess(r, err)
	}
	b.enter(w, r, area, cookie, Next(r))
	return nil
}

func (b *Browsers) countGuess(r *http.Request, err error) error {
	if !fault.Is(err, fault.Unauthorized) {
		return err
	}
	if limited := b.Limits.Failures.Take(b.Clients.Address(r)); limited != nil {
		return limited
	}
	return err
}
