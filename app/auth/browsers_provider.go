package auth

import (
	"context"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/wire"
)

// providerPath returns the path of the link which begins a sign-in at the provider, below the base URL.
// It is a link and no form, since the pages' policy lets no form lead to another host.
func providerPath(area identity.Area) string { return area.SignInPath() + "/provider" }

// The parameters with which a sign-in page is told what went wrong, and a visit what it is for.
const (
	TroubleParam = "trouble"
	DemandParam  = "demand"
)

// Busy is the trouble where Sayso itself has refused or failed.
const Busy identity.ProviderTrouble = "busy"

// RegisterProvider adds the routes to the provider and back. They draw no page: each trouble leads to the area's sign-in page.
func (b *Browsers) RegisterProvider(mux *http.ServeMux) {
	if !b.HasProvider() {
		return
	}
	for area := range places {
		mux.HandleFunc("GET "+providerPath(area), func(w http.ResponseWriter, r *http.Request) { b.depart(w, r, area) })
	}
	mux.HandleFunc("GET "+identity.CallbackPath, b.arrive)
}

// Demand returns how recent a sign-in a request's query asks for.
func Demand(r *http.Request) identity.Demand {
	if demand := identity.Demand(r.FormValue(DemandParam)); demand == identity.Recently || demand == identity.Anew {
		return demand
	}
	return identity.AnyTime
}

// Trouble returns what a sign-in page is told has gone wrong, or "".
func Trouble(r *http.Request) identity.ProviderTrouble {
	return identity.ProviderTrouble(wire.FormText(r, TroubleParam))
}

// MaySkipSignInPage reports whether that page has nothing to tell a browser that is signed in.
// A stale visit is no news, since going back to the provider's redirect causes one.
func MaySkipSignInPage(r *http.Request) bool {
	return Trouble(r) == "" || Trouble(r) == identity.VisitStale
}

// ticketCookie differs for each visit, so that two tabs can be at the provider at once.
func ticketCookie(state string) string {
	return "sayso_visit_" + hex.EncodeToString(keyring.Hash(state)[:6])
}

func (b *Browsers) depart(w http.ResponseWriter, r *http.Request, area identity.Area) {
	visit := identity.Visit{Area: area, Demand: Demand(r), Next: Next(r)}
	if err := b.Limits.Address.Take(b.Clients.Address(r)); err != nil {
		b.turnBack(w, r, visit, err)
		return
	}
	departure, err := b.Visits.Begin(r.Context(), visit)
	if err != nil {
		b.turnBack(w, r, visit, err)
		return
	}
	b.SetCookie(w, ticketCookie(departure.State), identity.CallbackPath, departure.Ticket, identity.VisitLife)
	http.Redirect(w, r, departure.URL, http.StatusSeeOther)
}

func (b *Browsers) arrive(w http.ResponseWriter, r *http.Request) {
	query, client := r.URL.Query(), b.Clients.Address(r)
	back := identity.Return{State: query.Get("state"), Code: query.Get("code"), Issuer: query.Get("iss"), Error: query.Get("error")}
	back.Ticket = cookieValue(r, ticketCookie(back.State))
	if err := b.Limits.Failures.Check(client); err != nil {
		b.turnBack(w, r, identity.Visit{Area: identity.AreaOfState(back.State)}, err)
		return
	}
	// A reload must find the sign-in that the first try made, since the provider takes its code only once.
	visit, cookie, err := b.Visits.Finish(context.WithoutCancel(r.Context()), back)
	if back.Ticket != "" {
		b.SetCookie(w, ticketCookie(back.State), identity.CallbackPath, "", -time.Second)
	}
	if err != nil {
		_ = b.Limits.Failures.Take(client) // the next try is refused
		b.turnBack(w, r, visit, err)
		return
	}
	b.enter(w, r, visit.Area, cookie, visit.Next)
}

// turnBack sends a browser to the page on which it can try again, and tells the operator why.
func (b *Browsers) turnBack(w http.ResponseWriter, r *http.Request, visit identity.Visit, err error) {
	trouble := Busy
	if refusal, isProviders := errors.AsType[*identity.ProviderError](err); isProviders {
		trouble = refusal.Trouble
		b.Log.WarnContext(r.Context(), "a sign-in at the provider failed", "area", visit.Area, "error", refusal.Cause)
	} else {
		fault.Log(r.Context(), b.Log, err)
	}
	query := queryOf(visit)
	query.Set(TroubleParam, string(trouble))
	b.redirect(w, r, visit.Area.SignInPath(), query)
}

// ProviderURL returns the link that begins a visit, as a page has it, or "" where there is no provider.
func (b *Browsers) ProviderURL(visit identity.Visit) string {
	if !b.HasProvider() {
		return ""
	}
	link := url.URL{Path: b.BaseURL.Path + providerPath(visit.Area), RawQuery: queryOf(visit).Encode()}
	return link.String()
}

func queryOf(visit identity.Visit) url.Values {
	query := url.Values{}
	if visit.Next != "" {
		query.Set("next", visit.Next)
	}
	if visit.Demand != identity.AnyTime {
		query.Set(DemandParam, string(visit.Demand))
	}
	return query
}

// Retry returns the visit that a sign-in page offers. After a refusal of the account that the provider remembers, it lets them use another.
func Retry(r *http.Request, area identity.Area) identity.Visit {
	visit := identity.Visit{Area: area, Demand: Demand(r), Next: Next(r)}
	switch Trouble(r) {
	case identity.AddressUnverified, identity.NoRole, identity.SignInNotRecent:
		visit.Demand = identity.Anew
	}
	return visit
}
