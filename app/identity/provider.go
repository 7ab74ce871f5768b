package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"sayso/app/config"
)

// CallbackPath is where the provider sends a browser back to, below the base URL.
const CallbackPath = "/sign-in/callback"

// Provider is the operator's OpenID Connect provider.
type Provider struct {
	settings config.OIDC
	// roleGroups are those of its groups that have a role. No others are asked for or kept.
	roleGroups []string
	secret     string
	client     *http.Client
	// discovered is nil until the provider has been reached, so Sayso starts while that is down.
	discovered atomic.Pointer[oidc.Provider]
}

// NewProvider returns the provider that the settings name, and asks it nothing yet.
func NewProvider(c config.Config, client *http.Client) (*Provider, error) {
	secret, err := c.OIDC.ClientSecret.Read()
	if err != nil {
		return nil, fmt.Errorf("oidc.client_secret_file: %w", err)
	}
	p := &Provider{settings: c.OIDC, secret: secret, client: client}
	for _, grant := range c.Admin.Roles {
		p.roleGroups = append(p.roleGroups, grant.ProviderGroups...)
	}
	return p, nil
}

// Check reads the provider's description of itself.
func (p *Provider) Check(ctx context.Context) error {
	_, err := p.discover(ctx)
	return err
}

func (p *Provider) discover(ctx context.Context) (*oidc.Provider, error) {
	if known := p.discovered.Load(); known != nil {
		return known, nil
	}
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.settings.Issuer)
	if mismatch, differs := errors.AsType[*oidc.IssuerMismatchError](err); differs {
		return nil, fmt.Errorf("the provider calls itself %q, and oidc.issuer must be just that", mismatch.Discovered)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the provider's configuration: %.300s", err.Error()) // it may hold a whole page
	}
	p.discovered.Store(found)
	return found, nil
}

func (p *Provider) oauth(discovered *oidc.Provider, baseURL string) *oauth2.Config {
	return &oauth2.Config{
		ClientID: p.settings.ClientID, ClientSecret: p.secret, Endpoint: discovered.Endpoint(),
		RedirectURL: baseURL + CallbackPath, Scopes: p.scopes(discovered),
	}
}

// scopes adds groups only where the provider offers that, since others refuse a scope that they do not know.
func (p *Provider) scopes(discovered *oidc.Provider) []string {
	var offered struct {
		Scopes []string `json:"scopes_supported"`
	}
	_ = discovered.Claims(&offered) // without the list, nothing is added
	scopes := append([]string{oidc.ScopeOpenID, "email"}, p.settings.Scopes...)
	if len(p.roleGroups) > 0 && slices.Contains(offered.Scopes, "groups") {
		scopes = append(scopes, "groups")
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

func (p *Provider) groupsClaim() string { return cmp.Or(p.settings.GroupsClaim, "groups") }
