package auth

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/jonboulle/clockwork"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/store"
)

// The codes that OAuth adds to fault.InvalidRequest.
const (
	InvalidClient         fault.Code = "invalid_client"
	InvalidClientMetadata fault.Code = "invalid_client_metadata"
	InvalidRedirectURI    fault.Code = "invalid_redirect_uri"
	// InvalidDocument is no code of OAuth. Only the consent page meets it.
	InvalidDocument      fault.Code = "invalid_client_document"
	InvalidGrant         fault.Code = "invalid_grant"
	InvalidTarget        fault.Code = "invalid_target"
	UnsupportedGrantType fault.Code = "unsupported_grant_type"
	UnsupportedResponse  fault.Code = "unsupported_response_type"
	AccessDenied         fault.Code = "access_denied"
)

const (
	// MCPPath is where, under base_url, Sayso's own tools are.
	MCPPath = "/mcp"
	// ResourceMetadataPath and an endpoint's together are where a client that was refused there learns how to sign in.
	ResourceMetadataPath = "/.well-known/oauth-protected-resource"
)

// OAuth holds the rules by which a client comes to act as a key at an MCP endpoint without being given the key.
type OAuth struct {
	Keys
	// Endpoints are the paths of all that take tokens. A token is for one of them.
	Endpoints     []string
	BaseURL       *url.URL
	RedirectHosts []string
	Documents     *Documents
	Keyring       *keyring.Keyring
	Clock         clockwork.Clock
	Log           *slog.Logger
}

// Resource returns the audience of an endpoint's tokens.
func (o *OAuth) Resource(endpoint string) string { return o.BaseURL.String() + endpoint }

// Admit returns the principal of a request to an MCP endpoint. If it has none, the response says how to sign in.
func (o *OAuth) Admit(w http.ResponseWriter, r *http.Request, site Site, endpoint string) (identity.Principal, error) {
	if err := site.Check(r); err != nil {
		return identity.Principal{}, err
	}
	p, err := o.authenticate(r, endpoint)
	if fault.Is(err, fault.Unauthorized) {
		w.Header().Set("WWW-Authenticate", o.challenge(r, endpoint))
	}
	return p, err
}

// authenticate is that of Keys, but also takes an access token.
func (o *OAuth) authenticate(r *http.Request, endpoint string) (p identity.Principal, err error) {
	secret := bearer(r)
	if !isAccessToken(secret) {
		return o.Authenticate(r)
	}
	var key store.Key
	err = o.DB.Read(r.Context(), func(tx *store.Tx) (err error) {
		p, key, err = identity.ByAccessToken(tx, secret, o.Resource(endpoint), o.Clock.Now())
		return err
	})
	return p, o.count(r, key, core.Translate(r.Context(), err))
}

func (o *OAuth) challenge(r *http.Request, endpoint string) string {
	challenge := `Bearer realm="sayso", resource_metadata="` + o.BaseURL.String() + ResourceMetadataPath + endpoint + `"`
	if bearer(r) != "" {
		challenge += `, error="invalid_token"`
	}
	return challenge
}

// resourceOf returns what a token is asked for (RFC 8707), or "" for an older client, which names nothing.
func (o *OAuth) resourceOf(params url.Values) (resource string, err error) {
	for _, given := range params["resource"] {
		if given == "" {
			continue
		}
		named := o.knownResource(given)
		if named == "" || resource != "" && named != resource {
			return "", fault.New(InvalidTarget, "This server gives a token only for the resource %s, or for one gate's. Give the client that URL.", o.Resource(MCPPath))
		}
		resource = named
	}
	return resource, nil
}

// knownResource returns the usual spelling of one of this server's resources, or "".
func (o *OAuth) knownResource(given string) string {
	u, err := url.Parse(given)
	if err != nil || origin(u) != origin(o.BaseURL) || u.Fragment != "" {
		return ""
	}
	endpoint, isBelow := strings.CutPrefix(strings.TrimSuffix(u.Path, "/"), o.BaseURL.Path)
	if !isBelow || !slices.Contains(o.Endpoints, endpoint) {
		return ""
	}
	return o.Resource(endpoint)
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
	return core.Translate(ctx, err)
}
