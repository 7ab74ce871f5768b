// Package auth reads the credential in an HTTP request, within the rate limits, and holds the rules of OAuth.
package auth

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/guard"
	"sayso/app/identity"
	"sayso/store"
)

// Keys checks API keys. It keeps none in memory, so a change takes effect at once.
type Keys struct {
	DB      *store.DB
	Limits  guard.Limits
	Clients *guard.Clients
}

// Authenticate returns the principal whose key a request bears, and counts the call against its limit.
func (k Keys) Authenticate(r *http.Request) (identity.Principal, error) {
	p, key, err := k.lookUp(r.Context(), bearer(r))
	return p, k.count(r, key, err)
}

// count holds the outcome of a lookup to its limit.
// Wrong keys from an address never shut out a right one: a key cannot be guessed, and the address may be an office's.
func (k Keys) count(r *http.Request, key store.Key, err error) error {
	switch {
	case err == nil:
		return k.Limits.Key.Take(key.ID)
	case fault.Is(err, fault.Unauthorized):
		return cmp.Or(k.Limits.Failures.Take(k.Clients.Address(r)), err)
	}
	return err
}

func bearer(r *http.Request) string {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(secret)
}

func (k Keys) lookUp(ctx context.Context, secret string) (p identity.Principal, key store.Key, err error) {
	switch {
	case secret == "":
		return p, key, fault.New(fault.Unauthorized, `Send an API key as "Authorization: Bearer KEY". The operator makes one with "sayso keys create NAME".`)
	case isAccessToken(secret):
		return p, key, fault.New(fault.Unauthorized, "This is an OAuth token, which is only for an MCP endpoint. Send an API key.")
	}
	err = k.DB.Read(ctx, func(tx *store.Tx) (err error) {
		p, key, err = identity.ByKey(tx, secret)
		return err
	})
	return p, key, core.Translate(ctx, err)
}
