// Package providertest is an OpenID Connect provider on loopback, which a test can make misbehave.
package providertest

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/oauth2"
)

// The client that the provider knows.
const (
	ClientID     = "sayso"
	ClientSecret = "the client's secret"
)

// Claims are those of an ID token or of the userinfo. A nil value leaves one out.
type Claims map[string]any

// Account is who signs in, and what the provider then says.
type Account struct {
	Email string
	// Token and UserInfo are laid over the claims that a sound provider would give.
	Token, UserInfo Claims
	// Forged signs the ID token with a key that the provider does not publish.
	Forged bool
}

// Provider is a running one.
type Provider struct {
	*httptest.Server
	// Now is its clock. Set it before the first sign-in.
	Now func() time.Time

	t   testing.TB
	key ed25519.PrivateKey

	mu     sync.Mutex
	grants map[string]grant // by code, which is the access token too
}

type grant struct {
	Account
	request url.Values
	at      time.Time
	used    bool
}

// Start runs a provider until the test ends.
func Start(t testing.TB) *Provider {
	p := &Provider{Now: time.Now, t: t, key: newKey(), grants: map[string]grant{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/openid-configuration", p.describe)
	mux.HandleFunc("GET /keys", func(w http.ResponseWriter, _ *http.Request) {
		respond(w, http.StatusOK, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: p.key.Public(), Algorithm: string(jose.EdDSA), Use: "sig"}}})
	})
	mux.HandleFunc("POST /token", p.token)
	mux.HandleFunc("GET /userinfo", p.userInfo)
	p.Server = httptest.NewServer(mux)
	t.Cleanup(p.Close)
	return p
}

func newKey() ed25519.PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil) // it never fails
	return key
}

// Env returns the settings that make it Sayso's provider.
func (p *Provider) Env() []string {
	return []string{"SAYSO_OIDC_ISSUER=" + p.URL, "SAYSO_OIDC_CLIENT_ID=" + ClientID, "SAYSO_OIDC_CLIENT_SECRET=" + ClientSecret}
}

// SignIn does what someone would at the address that Sayso sent them to, and returns the one that they are sent back to.
func (p *Provider) SignIn(address string, account Account) string {
	p.t.Helper()
	query, isOurs := strings.CutPrefix(address, p.URL+"/authorize?")
	request, err := url.ParseQuery(query)
	if !isOurs || err != nil || request.Get("response_type") != "code" || request.Get("code_challenge_method") != "S256" {
		p.t.Fatalf("this is no code flow with PKCE at the provider: %s", address)
	}
	code := rand.Text()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.grants[code] = grant{Account: account, request: request, at: p.Now()}
	return request.Get("redirect_uri") + "?" + url.Values{"code": {code}, "state": {request.Get("state")}, "iss": {p.URL}}.Encode()
}

func (p *Provider) describe(w http.ResponseWriter, _ *http.Request) {
	respond(w, http.StatusOK, Claims{
		"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token",
		"userinfo_endpoint": p.URL + "/userinfo", "jwks_uri": p.URL + "/keys",
		"id_token_signing_alg_values_supported": []string{string(jose.EdDSA)}, "scopes_supported": []string{"openid", "email", "groups"},
	})
}

func (p *Provider) token(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	code := r.PostFormValue("code")
	g, known := p.grants[code]
	_, secret, _ := r.BasicAuth()
	switch {
	case secret != url.QueryEscape(ClientSecret):
		respond(w, http.StatusUnauthorized, Claims{"error": "invalid_client"})
	case !known, g.used, oauth2.S256ChallengeFromVerifier(r.PostForm.Get("code_verifier")) != g.request.Get("code_challenge"):
		respond(w, http.StatusBadRequest, Claims{"error": "invalid_grant"})
	default:
		g.used = true
		p.grants[code] = g
		respond(w, http.StatusOK, Claims{"access_token": code, "token_type": "Bearer", "id_token": p.idToken(g)})
	}
}

func (p *Provider) idToken(g grant) string {
	claims := overlay(g.sound(), Claims{"iss": p.URL, "aud": ClientID, "nonce": g.request.Get("nonce"), "iat": g.at.Unix(), "exp": g.at.Add(time.Hour).Unix()})
	if _, err := strconv.Atoi(g.request.Get("max_age")); err == nil {
		claims["auth_time"] = g.at.Unix()
	}
	key := p.key
	if g.Forged {
		key = newKey()
	}
	// None of these fails on such a key and such claims.
	payload, _ := json.Marshal(overlay(claims, g.Token))
	signer, _ := jose.NewSigner(jose.SigningKey{Algorithm: jose.EdDSA, Key: key}, nil)
	signed, _ := signer.Sign(payload)
	compact, _ := signed.CompactSerialize()
	return compact
}

func (p *Provider) userInfo(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	g := p.grants[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	respond(w, http.StatusOK, overlay(g.sound(), g.UserInfo))
}

// Subject returns that of the account with an address.
func Subject(email string) string { return "id-of-" + strings.Split(email, "@")[0] }

func (a Account) sound() Claims {
	return Claims{"sub": Subject(a.Email), "email": a.Email, "email_verified": true}
}

func overlay(claims, changes Claims) Claims {
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	return claims
}

func respond(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}
