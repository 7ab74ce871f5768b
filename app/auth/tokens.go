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

func (o *OAuth) issue(tx *store.Tx, grant store.Grant, kind store.TokenKind, life time.Duration) (string, error) {
	secret := keyring.NewID(tokenPrefix(kind))
	return secret, tx.InsertToken(grant.Seq, kind, keyring.Hash(secret), o.Clock.Now().Add(life))
}

// token finds a token of a kind that was issued for this server.
func (o *OAuth) token(tx *store.Tx, kind store.TokenKind, secret string) (store.Token, error) {
	token, _, err := identity.TokenInForce(tx, secret, o.Clock.Now())
	if err == nil && (token.Kind != kind || o.knownResource(token.Resource) != token.Resource) {
		err = store.ErrNotFound
	}
	return token, err
}

// Exchange trades a code or a refresh token for new tokens.
func (o *OAuth) Exchange(ctx context.Context, client store.Client, params url.Values) (wire.Tokens, error) {
	resource, err := o.resourceOf(params)
	if err := cmp.Or(checkSingle(params), err); err != nil {
		return wire.Tokens{}, err
	}
	checkResource := func(grant store.Grant) error {
		if resource != "" && resource != grant.Resource {
			return fault.New(InvalidTarget, "This code or token is for the resource %s. Sign in again for another.", grant.Resource)
		}
		return nil
	}
	switch params.Get("grant_type") {
	case "authorization_code":
		return o.spend(ctx, client, store.AuthorizationCode, params.Get("code"), func(grant store.Grant) error {
			return cmp.Or(checkProof(grant, params), checkResource(grant))
		})
	case "refresh_token":
		return o.spend(ctx, client, store.RefreshToken, params.Get("refresh_token"), checkResource)
	}
	return wire.Tokens{}, fault.New(UnsupportedGrantType, "Use one of these as grant_type: %s.", strings.Join(GrantTypes(), ", "))
}

// checkProof makes sure that whoever brings a code is who asked for it.
func checkProof(grant store.Grant, params url.Values) error {
	verifier := params.Get("code_verifier")
	if sum := sha256.Sum256([]byte(verifier)); len(verifier) < minVerifier || !keyring.Same(base64.RawURLEncoding.EncodeToString(sum[:]), grant.Challenge) {
		return fault.New(InvalidGrant, "Send the code_verifier, of at least %d characters, that the code_challenge was made from.", minVerifier)
	}
	// OAuth 2.1 lets a client leave it out.
	if u, err := url.Parse(cmp.Or(params.Get("redirect_uri"), grant.RedirectURI)); err != nil || u.String() != grant.RedirectURI {
		return fault.New(InvalidGrant, "Send the redirect_uri that the code was sent to.")
	}
	return nil
}

// spend uses up a secret. At a second use one of its two holders is a thief,
// and nobody can tell which, so the grant ends for both.
func (o *OAuth) spend(ctx context.Context, client store.Client, kind store.TokenKind, secret string, check func(store.Grant) error) (wire.Tokens, error) {
	out := wire.Tokens{TokenType: "Bearer", ExpiresIn: int(accessLife.Seconds())}
	var token store.Token
	err := o.write(ctx, func(tx *store.Tx) (err error) {
		token, err = o.token(tx, kind, secret)
		if errors.Is(err, store.ErrNotFound) || err == nil && token.ClientSeq != client.Seq {
			return fault.New(InvalidGrant, "This code or token is not this client's, has expired, or has ended with its API key. Sign in again.")
		}
		err = cmp.Or(err, check(token.Grant))
		if err != nil {
			return err
		}
		if token.Spent {
			return tx.DeleteGrant(token.Seq)
		}
		var errs [2]error
		out.AccessToken, errs[0] = o.issue(tx, token.Grant, store.AccessToken, accessLife)
		out.RefreshToken, errs[1] = o.issue(tx, token.Grant, store.RefreshToken, refreshLife)
		return errors.Join(errs[0], errs[1], tx.SpendToken(keyring.Hash(secret)), tx.KeepClient(client.Seq, o.Clock.Now().Add(clientLife)))
	})
	if err == nil && token.Spent {
		o.Log.WarnContext(ctx, "a client was signed out, since one of its tokens was used twice", "client", client.ID, "kind", kind)
		err = fault.New(InvalidGrant, "This code or token has been used before, so all that came of it has been revoked. Sign in again.")
	}
	return out, err
}

// Revoke ends the grant that a client's token belongs to. One that is unknown is no error (RFC 7009).
func (o *OAuth) Revoke(ctx context.Context, client store.Client, secret string) error {
	if secret == "" {
		return fault.New(fault.InvalidRequest, "Send the token to revoke as token.")
	}
	return o.write(ctx, func(tx *store.Tx) error {
		switch token, _, err := identity.TokenInForce(tx, secret, o.Clock.Now()); {
		case errors.Is(err, store.ErrNotFound):
			return nil
		case err != nil:
			return err
		case token.ClientSeq != client.Seq:
			return fault.New(InvalidGrant, "This token is another client's.")
		default:
			return tx.DeleteGrant(token.Seq)
		}
	})
}
