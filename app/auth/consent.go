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

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/store"
)

// Consent is a known client's request to be let in, with an address of its own to return to.
type Consent struct {
	// Client has no Seq if its id is a URL.
	Client store.Client
	// VouchedBy is the host whose document gives the client's name and addresses. Without one, those are its own claim.
	VouchedBy string
	Redirect  *url.URL
	params    url.Values
}

// Name returns what to call the client.
func (c Consent) Name() string { return cmp.Or(c.Client.Name, c.Redirect.Hostname()) }

// OnDevice reports whether the user returns to a program on their own machine.
func (c Consent) OnDevice() bool {
	return isAppScheme(c.Redirect) || config.IsLoopback(strings.ToLower(c.Redirect.Hostname()))
}

// ReturnsTo names where the user returns to: a host, or a program's scheme and host.
func (c Consent) ReturnsTo() string {
	if isAppScheme(c.Redirect) {
		return c.Redirect.Scheme + "://" + c.Redirect.Host
	}
	return c.Redirect.Host
}

// Consent reads an authorization request. After an error the user must not be sent anywhere.
func (o *OAuth) Consent(ctx context.Context, params url.Values) (Consent, error) {
	c := Consent{params: params}
	id, redirect := params.Get("client_id"), params.Get("redirect_uri")
	var err error
	if isDocumentID(id) {
		c.Client, c.VouchedBy, err = o.clientByURL(ctx, id, redirect)
	} else {
		c.Client, err = o.findClient(ctx, id)
	}
	if err != nil {
		return Consent{}, err
	}
	c.Redirect = o.redirectOf(c.Client, redirect)
	if c.Redirect == nil {
		return Consent{}, fault.New(InvalidRedirectURI, "This redirect_uri is not one that the client registered and oauth.redirect_hosts allows.")
	}
	return c, nil
}

// clientByURL returns a client as its metadata document has it, and the host that thereby vouches for it.
//
// Clients stop registering once a server says that it takes documents, and do not go back when that fails. So one whose document
// is not to be had gets what it would by registering, which anyone may: nobody vouches for it, and only the settings limit its redirect.
func (o *OAuth) clientByURL(ctx context.Context, id, redirect string) (client store.Client, vouchedBy string, err error) {
	u, err := parseDocumentID(id)
	if err != nil {
		return client, "", err
	}
	document, err := o.Documents.read(ctx, id, u.Hostname())
	if errors.Is(err, errNoDocument) {
		return store.Client{ID: id, Name: u.Host, RedirectURIs: redirect}, "", nil
	}
	if err != nil {
		return client, "", err
	}
	return store.Client{ID: id, Name: cmp.Or(document.Name, u.Host), RedirectURIs: strings.Join(document.RedirectURIs, " ")}, u.Host, nil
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

// ResourceAsked returns the resource for which a request that passed Check gets its tokens.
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
		ID: keyring.NewID("grant"), ClientName: c.Name(), VouchedBy: c.VouchedBy, CreatedAt: o.Clock.Now(),
		ClientSeq: c.Client.Seq, KeySeq: key.Seq, KeyRotations: key.Rotations,
		Resource: o.ResourceAsked(c), RedirectURI: c.Redirect.String(), Challenge: c.params.Get("code_challenge"),
	}
	code := keyring.NewID(tokenPrefix(store.AuthorizationCode))
	err = o.write(r.Context(), func(tx *store.Tx) (err error) {
		if isDocumentID(c.Client.ID) {
			grant.ClientSeq, err = tx.EnsureClient(c.Client.ID)
		}
		if err != nil {
			return err
		}
		if err := tx.InsertGrant(&grant); err != nil {
			return err
		}
		return errors.Join(
			tx.InsertToken(grant.Seq, store.AuthorizationCode, keyring.Hash(code), grant.CreatedAt.Add(codeLife)),
			tx.KeepClient(grant.ClientSeq, grant.CreatedAt.Add(clientLife)),
		)
	})
	if err != nil {
		return "", err
	}
	o.Log.InfoContext(r.Context(), "a client was let in", "client", c.Client.ID, "grant", grant.ID, "key", key.ID)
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
