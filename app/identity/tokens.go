package identity

import (
	"errors"
	"time"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/store"
)

var errNoToken = fault.New(fault.Unauthorized, "This token has expired, or it or its API key has been revoked. Refresh it, or sign in again.")

// ByAccessToken returns the principal of an OAuth token for a resource, and the key that it stands for.
func ByAccessToken(tx *store.Tx, secret, resource string, now time.Time) (Principal, store.Key, error) {
	token, _, err := TokenInForce(tx, secret, now)
	if errors.Is(err, store.ErrNotFound) || err == nil && token.Kind != store.AccessToken {
		return Principal{}, store.Key{}, errNoToken
	}
	if err != nil {
		return Principal{}, store.Key{}, err
	}
	if token.Resource != resource {
		return Principal{}, store.Key{}, fault.New(fault.Unauthorized, "This token is for another endpoint, %s. Sign in again, for %s.", token.Resource, resource)
	}
	return authenticate(tx, now, Principal{role: roleKey, until: token.ExpiresAt, check: func(tx *store.Tx, now time.Time) (store.Key, error) {
		_, key, err := TokenInForce(tx, secret, now)
		if errors.Is(err, store.ErrNotFound) {
			return store.Key{}, errNoToken
		}
		return key, err
	}})
}

// TokenInForce returns an OAuth token of any kind, with its key. It returns
// store.ErrNotFound once the token has expired, or the key has been revoked or rotated.
func TokenInForce(tx *store.Tx, secret string, now time.Time) (store.Token, store.Key, error) {
	token, err := tx.Token(keyring.Hash(secret))
	if err != nil {
		return store.Token{}, store.Key{}, err
	}
	key, err := tx.Key(token.KeySeq)
	if err != nil {
		return store.Token{}, store.Key{}, err
	}
	if !now.Before(token.ExpiresAt) || key.Revoked() || key.Rotations != token.KeyRotations {
		return store.Token{}, store.Key{}, store.ErrNotFound
	}
	return token, key, nil
}
