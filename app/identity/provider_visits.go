package identity

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

// VisitLife is how long someone may take at the provider.
const VisitLife = 30 * time.Minute

// Demand is how lately someone must have proved to the provider who they are.
type Demand string

// The demands.
const (
	// AnyTime takes the session that they have there.
	AnyTime Demand = ""
	// Recently is for what needs a RecentSignIn.
	Recently Demand = "recent"
	// Anew lets them sign in as someone else.
	Anew Demand = "anew"
)

// options always have max_age, since only that obliges the provider to say when they signed in.
func (d Demand) options() []oauth2.AuthCodeOption {
	maxAge := func(age time.Duration) oauth2.AuthCodeOption {
		return oauth2.SetAuthURLParam("max_age", strconv.Itoa(int(age.Seconds())))
	}
	switch d {
	case Recently:
		return []oauth2.AuthCodeOption{maxAge(RecentSignIn / 3)} // which leaves time to read and decide
	case Anew:
		return []oauth2.AuthCodeOption{maxAge(RecentSignIn / 3), oauth2.SetAuthURLParam("prompt", "login")}
	}
	return []oauth2.AuthCodeOption{maxAge(30 * 24 * time.Hour)}
}

// Visit is someone's way to the provider and back. Next is the page that follows the sign-in, or "".
type Visit struct {
	Area   Area
	Demand Demand
	Next   string
}

// Departure sends a browser to the provider. It must keep the Ticket, and bring that back with the State. Nothing is stored meanwhile.
type Departure struct{ URL, State, Ticket string }

// ProviderTrouble is why a visit to the provider signed nobody in.
type ProviderTrouble string

// The troubles.
const (
	ProviderUnreachable ProviderTrouble = "unreachable"
	// ProviderRefused is for a person who cancelled, or whom the provider does not let into this application.
	ProviderRefused ProviderTrouble = "refused"
	// VisitStale is for one that took too long, or that this browser did not begin.
	VisitStale ProviderTrouble = "stale"
	// ReplyInvalid is for a reply that fails a check.
	ReplyInvalid      ProviderTrouble = "invalid"
	AddressUnverified ProviderTrouble = "unverified"
	SignInNotRecent   ProviderTrouble = "notRecent"
	NoRole            ProviderTrouble = "noRole"
)

// ProviderError has what the person is told, and the cause for the operator's log.
type ProviderError struct {
	Trouble ProviderTrouble
	Cause   error
}

func (e *ProviderError) Error() string { return e.Cause.Error() }

func trouble(what ProviderTrouble, format string, args ...any) error {
	return &ProviderError{what, fmt.Errorf(format, args...)}
}

// ProviderVisits signs people in by way of the provider.
type ProviderVisits struct {
	SignIns  *SignIns
	Provider *Provider
	BaseURL  string
}

// Begin returns where a visit goes.
func (v *ProviderVisits) Begin(ctx context.Context, visit Visit) (Departure, error) {
	discovered, err := v.Provider.discover(ctx)
	if err != nil {
		return Departure{}, &ProviderError{ProviderUnreachable, err}
	}
	c := v.SignIns.core
	ticket := url.Values{
		"id": {rand.Text()}, "area": {string(visit.Area)}, "demand": {string(visit.Demand)}, "next": {visit.Next},
		"until": {c.Now().Add(VisitLife).Format(time.RFC3339)},
	}.Encode()
	secrets := c.Keyring.ProviderSecrets(ticket)
	options := append(visit.Demand.options(), oidc.Nonce(secrets.Nonce), oauth2.S256ChallengeOption(secrets.Verifier))
	state := string(visit.Area) + "." + secrets.State
	return Departure{URL: v.Provider.oauth(discovered, v.BaseURL).AuthCodeURL(state, options...), State: state, Ticket: ticket}, nil
}

// Return is what a browser brings back: the provider's parameters, and its own Ticket.
type Return struct{ State, Code, Issuer, Error, Ticket string }

// Finish signs the browser in, and returns its cookie. The Visit comes with an error too, as far as it is known.
func (v *ProviderVisits) Finish(ctx context.Context, back Return) (visit Visit, cookie string, err error) {
	c := v.SignIns.core
	visit, err = v.visitOf(back)
	if err != nil {
		return visit, "", err
	}
	cookie = c.Keyring.SignInCookie(back.Code, back.Ticket)
	var repeated bool
	err = c.Read(ctx, func(tx *store.Tx) (err error) {
		repeated, err = v.SignIns.justAdmitted(tx, visit.Area, cookie)
		return err
	})
	if err != nil || repeated { // a provider takes each code once
		return visit, cookie, err
	}
	row, err := v.hear(ctx, visit, back)
	if err != nil {
		return visit, "", err
	}
	return visit, cookie, c.Write(ctx, func(tx *store.Tx) error {
		overtaken, err := v.SignIns.justAdmitted(tx, visit.Area, cookie)
		if err != nil || overtaken {
			return err
		}
		return v.SignIns.admit(tx, row, cookie)
	})
}

// visitOf trusts a ticket only if the state was derived from it.
func (v *ProviderVisits) visitOf(back Return) (Visit, error) {
	c := v.SignIns.core
	ticket, _ := url.ParseQuery(back.Ticket) // one that Begin did not write fails the comparison
	visit := Visit{Area: Area(ticket.Get("area")), Demand: Demand(ticket.Get("demand")), Next: ticket.Get("next")}
	if !keyring.Same(back.State, string(visit.Area)+"."+c.Keyring.ProviderSecrets(back.Ticket).State) {
		return Visit{Area: AreaOfState(back.State)}, trouble(VisitStale, "the state is not that of a sign-in which this browser began")
	}
	until, _ := time.Parse(time.RFC3339, ticket.Get("until"))
	switch {
	case !c.Now().Before(until):
		return visit, trouble(VisitStale, "the sign-in took longer than %s", wire.Duration(VisitLife))
	case back.Issuer != "" && back.Issuer != v.Provider.settings.Issuer:
		return visit, trouble(ReplyInvalid, "the reply is from another issuer")
	case back.Error == "access_denied":
		return visit, trouble(ProviderRefused, "the provider answered access_denied")
	case back.Error != "" || back.Code == "":
		return visit, trouble(ReplyInvalid, "the provider sent no code, and the error %.60q", back.Error)
	}
	return visit, nil
}

// AreaOfState returns the area that a visit's state names. Nothing has checked that, so it is good only for choosing a page.
func AreaOfState(state string) Area {
	if strings.HasPrefix(state, string(Dashboard)+".") {
		return Dashboard
	}
	return Inbox
}

// hear returns the sign-in that the provider's word is good for.
func (v *ProviderVisits) hear(ctx context.Context, visit Visit, back Return) (store.SignIn, error) {
	c := v.SignIns.core
	discovered, err := v.Provider.discover(ctx)
	if err != nil {
		return store.SignIn{}, &ProviderError{ProviderUnreachable, err}
	}
	said, err := v.Provider.redeem(ctx, discovered, v.Provider.oauth(discovered, v.BaseURL), back.Code, c.Keyring.ProviderSecrets(back.Ticket), c.Now)
	if _, explained := errors.AsType[*ProviderError](err); err != nil && !explained {
		err = &ProviderError{ReplyInvalid, err}
	}
	if err != nil {
		return store.SignIn{}, err
	}
	now := c.Now()
	row := store.SignIn{
		Area: string(visit.Area), Email: said.address, EmailHash: c.Keyring.EmailHash(said.address),
		Issuer: v.Provider.settings.Issuer, Subject: said.subject, ProvedAt: said.provedAt,
	}
	if row.ProvedAt.After(now) { // a provider's clock that is ahead must not lengthen RecentSignIn
		row.ProvedAt = now
	}
	if visit.Area == Dashboard && len(said.groups) > 0 {
		row.Groups = string(wire.Encode(said.groups))
	}
	hasNoRole := visit.Area == Dashboard && !v.SignIns.access(row).Any()
	switch {
	case said.address == "":
		return row, trouble(AddressUnverified, "the provider vouches for no address: it sent no email, or neither email_verified nor xms_edov is true")
	case visit.Demand == Recently && !now.Before(row.ProvedAt.Add(RecentSignIn)):
		return row, trouble(SignInNotRecent, "the provider was sent max_age, but gave no auth_time within %s", wire.Duration(RecentSignIn))
	case hasNoRole && said.groupsLeftOut:
		return row, trouble(NoRole, "the account is in too many groups for the token: have the provider list only those assigned to this application")
	case hasNoRole:
		return row, trouble(NoRole, "neither the address nor a group in the claim %q has a role in admin.emails or admin.roles", v.Provider.groupsClaim())
	}
	return row, nil
}
