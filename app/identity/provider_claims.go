package identity

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/render/jsontree"
)

// testimony is what the provider says of whoever has signed in there.
type testimony struct {
	subject string
	// address is empty unless the provider vouches for it.
	address string
	// groups are those that have a role. groupsLeftOut says that there were too many for the token to list.
	groups        []string
	groupsLeftOut bool
	// provedAt is zero if it does not say when they last signed in.
	provedAt time.Time
}

// redeem trades a code for the provider's word, and checks that this is about the visit which the secrets belong to.
func (p *Provider) redeem(ctx context.Context, discovered *oidc.Provider, client *oauth2.Config, code string, secrets keyring.ProviderSecrets, now func() time.Time) (testimony, error) {
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := client.Exchange(ctx, code, oauth2.VerifierOption(secrets.Verifier))
	if refusal, refused := errors.AsType[*oauth2.RetrieveError](err); refused { // its body may repeat the code or the secret
		return testimony{}, fmt.Errorf("the provider did not take the code: status %d, error %.60q", refusal.Response.StatusCode, refusal.ErrorCode)
	}
	if err != nil {
		return testimony{}, &ProviderError{ProviderUnreachable, err}
	}
	signed, _ := tokens.Extra("id_token").(string)
	token, err := discovered.Verifier(&oidc.Config{ClientID: p.settings.ClientID, Now: now}).Verify(ctx, signed)
	if err != nil {
		return testimony{}, err
	}
	claims, err := claimsOf(token.Claims)
	if err != nil {
		return testimony{}, err
	}
	switch party := claims.Get("azp").Str(); {
	case !keyring.Same(token.Nonce, secrets.Nonce):
		return testimony{}, errors.New("the ID token's nonce is that of another sign-in")
	case party != p.settings.ClientID && (party != "" || len(token.Audience) > 1):
		return testimony{}, errors.New("the ID token was issued to another client")
	case token.Subject == "":
		return testimony{}, errors.New("the ID token has no subject")
	}
	t := testimony{subject: token.Subject, address: vouchedAddress(claims), provedAt: secondsIn(claims.Get("auth_time"))}
	t.groupsLeftOut = claims.Get("_claim_names").Get(p.groupsClaim()) != nil
	groups := claims.Get(p.groupsClaim())
	t.groups = p.groupsWithRoles(groups)
	lacksGroups := groups == nil && len(p.roleGroups) > 0
	if discovered.UserInfoEndpoint() == "" || t.address != "" && !lacksGroups {
		return t, nil
	}
	err = p.addUserInfo(ctx, discovered, tokens, &t)
	return t, err
}

// addUserInfo asks for what some providers keep out of the ID token.
func (p *Provider) addUserInfo(ctx context.Context, discovered *oidc.Provider, tokens *oauth2.Token, t *testimony) error {
	info, err := discovered.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return &ProviderError{ProviderUnreachable, fmt.Errorf("userinfo: %.100s", err.Error())}
	}
	if info.Subject != t.subject {
		return errors.New("the userinfo is about another subject than the ID token")
	}
	claims, err := claimsOf(info.Claims)
	if t.address == "" {
		t.address = vouchedAddress(claims)
	}
	if len(t.groups) == 0 {
		t.groups = p.groupsWithRoles(claims.Get(p.groupsClaim()))
	}
	return err
}

func claimsOf(decode func(any) error) (*jsontree.Value, error) {
	var text wire.JSON
	if err := decode(&text); err != nil {
		return nil, err
	}
	claims, malformed := jsontree.Parse(text)
	if malformed != nil {
		return nil, errors.New("the provider's claims are no sound JSON")
	}
	return claims, nil
}

// vouchedAddress returns "" for an address that anyone may have typed into their profile. Entra has
// no email_verified, and says with xms_edov that the address is in a domain of the tenant's.
func vouchedAddress(claims *jsontree.Value) string {
	isTrue := func(claim string) bool { // Cognito and Entra may write it as text
		return claims.Get(claim).True() || claims.Get(claim).Str() == "true" || claims.Get(claim).Str() == "1"
	}
	given := claims.Get("email").Str()
	name, address, ok := wire.ParseAddress(given)
	if !ok || name != "" || changedByCase(given, address) || !isTrue("email_verified") && !isTrue("xms_edov") {
		return ""
	}
	return address
}

// changedByCase reports whether an address became another by being read, as the Kelvin sign becomes k, or <kim@example.org> loses its brackets.
func changedByCase(given, read string) bool { return len(given) != len(read) }

// groupsWithRoles takes a list, or a single group as text.
func (p *Provider) groupsWithRoles(claim *jsontree.Value) []string {
	return slices.DeleteFunc(claim.Strings(), func(group string) bool { return !slices.Contains(p.roleGroups, group) })
}

func secondsIn(claim *jsontree.Value) time.Time {
	seconds, err := strconv.ParseFloat(string(claim.JSON()), 64)
	if err != nil || seconds <= 0 {
		return time.Time{}
	}
	return time.Unix(int64(seconds), 0).UTC()
}
