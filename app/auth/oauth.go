package auth

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/store"
)

// The codes that OAuth adds to fault.InvalidRequest.
const (
	InvalidClient         fault.Code = "invalid_client"
	InvalidClientMetadata fault.Code = "invalid_client_metadata"
	InvalidRedirectURI    fault.Code = "invalid_redirect_uri"
	InvalidGrant          fault.Code = "invalid_grant"
	InvalidTarget         fault.Code = "invalid_target"
	UnsupportedGrantType  fault.Code = "unsupported_grant_type"
	UnsupportedResponse   fault.Code = "unsupported_response_type"
	AccessDenied          fault.Code = "access_denied"
)

// ResourceMetadataPath is where, under base_url, a client that was refused learns how to sign in.
const ResourceMetadataPath = "/.well-known/oauth-protected-resource/mcp"

// OAuth holds the rules by which a client comes to act as a key at /mcp without being given the key.
type OAuth struct {
	Keys
	BaseURL       *url.URL
	RedirectHosts []string
	Clock         clockwork.Clock
	Log           *slog.Logger
}

// Resource returns the one audience of all tokens.
func (o *OAuth) Resource() string { return o.BaseURL.String() + "/mcp" }

// Authenticate is that of Keys, but also takes an access token.
func (o *OAuth) Authenticate(r *http.Request) (p identity.Principal, err error) {
	secret := bearer(r)
	if !isAccessToken(secret) {
		return o.Keys.Authenticate(r)
	}
	var key store.Key
	err = o.DB.Read(r.Context(), func(tx *store.Tx) (err error) {
		p, key, err = identity.ByAccessToken(tx, secret, o.Resource(), o.Clock.Now())
		return err
	})
	return p, o.count(r, key, err)
}

// Challenge returns the WWW-Authenticate header for a request that Authenticate refused.
func (o *OAuth) Challenge(r *http.Request) string {
	challenge := `Bearer realm="sayso", resource_metadata="` + o.BaseURL.String() + ResourceMetadataPath + `"`
	if bearer(r) != "" {
		challenge += `, error="invalid_token"`
	}
	return challenge
}

// checkResource refuses a request for a token that is meant for anything else (RFC 8707). Older clients name nothing.
func (o *OAuth) checkResource(params url.Values) error {
	for _, resource := range params["resource"] {
		u, err := url.Parse(resource)
		if resource != "" && (err != nil || origin(u) != origin(o.BaseURL) || strings.TrimSuffix(u.Path, "/") != o.BaseURL.Path+"/mcp" || u.Fragment != "") {
			return fault.New(InvalidTarget, "This server gives tokens only for the resource %s. Give the client that URL.", o.Resource())
		}
	}
	return nil
}

// origin is the same for every spelling of one.
func origin(u *url.URL) string {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usualPort)
}

// write also deletes more expired rows than any write adds, so the tables need no job of their own.
func (o *OAuth) write(ctx context.Context, fn func(*store.Tx) error) error {
	const few = 50
	err := o.DB.Write(ctx, func(tx *store.Tx) error {
		if err := fn(tx); err != nil {
			return err
		}
		return errors.Join(tx.DeleteExpiredGrants(o.Clock.Now(), few), tx.DeleteExpiredClients(o.Clock.Now(), few))
	})
	if errors.Is(err, store.ErrUnavailable) {
		return &fault.Error{Code: fault.Unavailable, RetryAfter: 5 * time.Second, Cause: err, Detail: "Sayso cannot use its storage just now. Try again shortly."}
	}
	return err
}
