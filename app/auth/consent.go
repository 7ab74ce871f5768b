package auth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"sayso/app/fault"
	"sayso/store"
)

// Consent is a known client's request to be let in, with an address of its own to return to.
type Consent struct {
	Client   store.Client
	Redirect *url.URL
	params   url.Values
}

// Consent reads an authorization request. After an error the user must not be sent anywhere.
func (o *OAuth) Consent(ctx context.Context, params url.Values) (Consent, error) {
	client, err := o.findClient(ctx, params.Get("client_id"))
	if err != nil {
		return Consent{}, err
	}
	redirect := o.redirectOf(client, params.Get("redirect_uri"))
	if redirect == nil {
		return Consent{}, fault.New(InvalidRedirectURI, "This redirect_uri is not one that the client registered and oauth.redirect_hosts allows.")
	}
	return Consent{client, redirect, params}, nil
}

// Check returns what is wrong with the rest of the request, which is for the client to hear.
func (o *OAuth) Check(c Consent) *fault.Error {
	challenge, err := base64.RawURLEncoding.DecodeString(c.params.Get("code_challenge"))
	switch {
	case c.params.Get("response_type") != "code":
		return fault.New(UnsupportedResponse, "Use response_type=code.")
	case c.params.Get("code_challenge_method") != "S256" || err != nil || len(challenge) != sha256.Size:
		return fault.New(fault.InvalidRequest, "Use PKCE: a code_challenge of 43 characters, with code_challenge_method=S256.")
	}
	_, resourceErr := o.resourceOf(c.params)
	if err := cmp.Or(checkSingle(c.params), resourceErr); err != nil {
		return fault.From(err)
	}
	return nil
}

// checkSingle refuses a repeated parameter, which two readers could take differently.
func checkSingle(params url.Values) error {
	for name, values := range params {
		if len(values) > 1 && name != "resource" {
			return fault.New(fault.InvalidRequest, "Send each parameter only once.")
		}
	}
	return nil
}

// ResourceAsked returns the one for which a request that passed Check gets its tokens.
func (o *OAuth) ResourceAsked(c Consent) string {
	resource, _ := o.resourceOf(c.params) // Check has refused one that is unknown
	return cmp.Or(resource, o.Resource(MCPPath))
}

// Allow grants a request that passed Check to the key that the user entered, and returns where to send them.
func (o *OAuth) Allow(r *http.Request, c Consent, entered string) (string, error) {
	// A key is often copied with its quotes, or from a header or a variable.
	secret := strings.Trim(entered, " \t\r\n\u00a0\"',`")
	_, key, err := o.lookUp(r.Context(), secret[strings.LastIndexAny(secret, ` ="'`)+1:])
	if err := o.count(r, key, err); err != nil {
		return "", err
	}
	grant := store.Grant{
		ClientSeq: c.Client.Seq, KeySeq: key.Seq, KeyRotations: key.Rotations,
		Resource: o.ResourceAsked(c), RedirectURI: c.Redirect.String(), Challenge: c.params.Get("code_challenge"),
	}
	var code string
	err = o.write(r.Context(), func(tx *store.Tx) (err error) {
		if err := tx.InsertGrant(&grant); err != nil {
			return err
		}
		code, err = o.issue(tx, grant, store.AuthorizationCode, codeLife)
		return errors.Join(err, tx.KeepClient(grant.ClientSeq, o.Clock.Now().Add(clientLife)))
	})
	if err != nil {
		return "", err
	}
	o.Log.InfoContext(r.Context(), "a client was let in", "client", c.Client.ID, "key", key.ID)
	return o.returnTo(c, url.Values{"code": {code}}), nil
}

// Refuse returns where to send the user, so that the client hears why it was not let in.
func (o *OAuth) Refuse(c Consent, why *fault.Error) string {
	return o.returnTo(c, url.Values{"error": {string(why.Code)}, "error_description": {why.Detail}})
}

func (o *OAuth) returnTo(c Consent, result url.Values) string {
	result.Set("iss", o.BaseURL.String()) // RFC 9207: a client with many servers can tell whose code this is
	if c.params.Has("state") {
		result.Set("state", c.params.Get("state"))
	}
	target := *c.Redirect
	target.RawQuery = strings.TrimPrefix(target.RawQuery+"&"+result.Encode(), "&")
	return target.String()
}
