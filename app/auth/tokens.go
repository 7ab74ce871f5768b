package auth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/url"
	"strings"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

const (
	codeLife    = 5 * time.Minute
	accessLife  = time.Hour
	refreshLife = 90 * 24 * time.Hour
	// PKCE's least: a shorter verifier could be found from its challenge.
	minVerifier = 43
)

func tokenPrefix(kind store.TokenKind) string { return "sayso_" + string(kind) }

func isAccessToken(secret string) bool {
	return strings.HasPrefix(secret, tokenPrefix(store.AccessToken)+"_")
}

// Exchange trades a code or a refresh token for tokens.
func (o *OAuth) Exchange(ctx context.Context, client store.Client, params url.Values) (wire.Tokens, error) {
	resource, err := o.resourceOf(params)
	if err := cmp.Or(checkSingle(params), err); err != nil {
		return wire.Tokens{}, err
	}
	switch params.Get("grant_type") {
	case "authorization_code":
		return o.redeem(ctx, claim{client, store.AuthorizationCode, params.Get("code"), resource}, params)
	case "refresh_token":
		return o.refresh(ctx, claim{client, store.RefreshToken, params.Get("refresh_token"), resource})
	}
	return wire.Tokens{}, fault.New(UnsupportedGrantType, "Use one of these as grant_type: %s.", strings.Join(GrantTypes(), ", "))
}

// claim is a secret that a client offers in exchange for tokens. resource is "" if it names none.
type claim struct {
	client           store.Client
	kind             store.TokenKind
	secret, resource string
}

// claimed returns a claim's token, even a spent one, if it is that client's and for that resource on this server.
func (o *OAuth) claimed(tx *store.Tx, c claim) (store.Token, error) {
	token, _, err := identity.TokenInForce(tx, c.secret, o.Clock.Now())
	if store.IgnoreMissing(err) != nil {
		return token, err
	}
	if err != nil || token.Kind != c.kind || token.ClientSeq != c.client.Seq || o.knownResource(token.Resource) != token.Resource {
		return token, fault.New(InvalidGrant, "This code or token is not this client's, has expired, or has been replaced or revoked. Sign in again.")
	}
	if c.resource != "" && c.resource != token.Resource {
		return token, fault.New(InvalidTarget, "This code or token is for the resource %s. Sign in again for another.", token.Resource)
	}
	return token, nil
}

// redeem uses up a code. At a second use one of its two holders is a thief, and nobody can tell which, so the grant ends for both.
func (o *OAuth) redeem(ctx context.Context, c claim, params url.Values) (out wire.Tokens, err error) {
	var code store.Token
	err = o.write(ctx, func(tx *store.Tx) (err error) {
		code, err = o.claimed(tx, c)
		if err != nil {
			return err
		}
		if err := checkProof(code.Grant, params); err != nil {
			return err
		}
		if code.Spent {
			return tx.DeleteGrant(code.Seq)
		}
		out, err = o.spend(tx, code.Grant, c.secret)
		return err
	})
	if err == nil && code.Spent {
		o.Log.WarnContext(ctx, "a client was signed out, since its code was used twice", "client", c.client.ID, "grant", code.ID)
		err = fault.New(InvalidGrant, "This code has been used before, so all that came of it has been revoked. Sign in again.")
	}
	return out, err
}

// checkProof makes sure that whoever brings a code is who asked for it.
func checkProof(grant store.Grant, params url.Values) error {
	verifier := params.Get("code_verifier")
	sum := sha256.Sum256([]byte(verifier))
	if len(verifier) < minVerifier || !keyring.Same(base64.RawURLEncoding.EncodeToString(sum[:]), grant.Challenge) {
		return fault.New(InvalidGrant, "Send the code_verifier, of at least %d characters, that the code_challenge was made from.", minVerifier)
	}
	// OAuth 2.1 lets a client leave it out.
	u, err := url.Parse(cmp.Or(params.Get("redirect_uri"), grant.RedirectURI))
	if err != nil || u.String() != grant.RedirectURI {
		return fault.New(InvalidGrant, "Send the redirect_uri that the code was sent to.")
	}
	return nil
}

// spend uses up a code or a refresh token, and issues the tokens that follow it.
func (o *OAuth) spend(tx *store.Tx, grant store.Grant, secret string) (wire.Tokens, error) {
	now := o.Clock.Now()
	out := o.tokensWith(o.successor(secret), accessLife)
	return out, errors.Join(
		tx.SpendToken(keyring.Hash(secret)),
		tx.InsertToken(grant.Seq, store.AccessToken, keyring.Hash(out.AccessToken), now.Add(accessLife)),
		tx.InsertToken(grant.Seq, store.RefreshToken, keyring.Hash(out.RefreshToken), now.Add(refreshLife)),
		tx.KeepClient(grant.ClientSeq, now.Add(clientLife)),
	)
}

// successor returns the refresh token that follows a secret. Tokens are derived so that they can be given again without being stored.
func (o *OAuth) successor(secret string) string {
	return o.Keyring.DerivedID(tokenPrefix(store.RefreshToken), secret)
}

// tokensWith returns a refresh token and the access token that goes with it, which has so long to live.
func (o *OAuth) tokensWith(refreshToken string, life time.Duration) wire.Tokens {
	return wire.Tokens{
		AccessToken: o.Keyring.DerivedID(tokenPrefix(store.AccessToken), refreshToken), TokenType: "Bearer", ExpiresIn: int(life.Seconds()), RefreshToken: refreshToken,
	}
}

// Revoke ends the grant that a client's token belongs to. One that is unknown is no error (RFC 7009).
func (o *OAuth) Revoke(ctx context.Context, client store.Client, secret string) error {
	if secret == "" {
		return fault.New(fault.InvalidRequest, "Send the token to revoke as token.")
	}
	return o.write(ctx, func(tx *store.Tx) error {
		token, _, err := identity.TokenInForce(tx, secret, o.Clock.Now())
		switch {
		case errors.Is(err, store.ErrNotFound):
			return nil
		case err != nil:
			return err
		case token.ClientSeq != client.Seq:
			return fault.New(InvalidGrant, "This token is another client's.")
		case o.isStale(token): // a process that was left behind must not sign out the others
			return nil
		default:
			return tx.DeleteGrant(token.Seq)
		}
	})
}
