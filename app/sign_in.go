package app

import (
	"context"
	"net/http"
	"net/url"

	"sayso/app/auth"
	"sayso/app/fault"
	"sayso/app/guard"
	"sayso/app/identity"
	"sayso/app/inbox"
	"sayso/app/web"
	"sayso/delivery/carrier"
)

// provider returns nil where there is none. Only a leader reads its secret.
func (a *App) provider() (*identity.Provider, error) {
	if !a.config.OIDC.Enabled() {
		return nil, nil
	}
	roots, err := readRoots(a.config.TLS.CAFile)
	if err != nil {
		return nil, err
	}
	return identity.NewProvider(a.config, carrier.HTTPClient(carrier.Options{Proxy: a.config.Webhooks.ProxyURL, Roots: roots}))
}

func (a *App) browsers(base *url.URL, clients *guard.Clients) (*auth.Browsers, error) {
	browsers := &auth.Browsers{SignIns: a.SignIns, MailsLinks: a.config.MailsSignIns(), BaseURL: base, Limits: a.limits, Clients: clients, Log: a.log}
	provider, err := a.provider()
	if provider != nil {
		browsers.Visits = &identity.ProviderVisits{SignIns: a.SignIns, Provider: provider, BaseURL: base.String()}
	}
	return browsers, err
}

// inbox adds the routes under /inbox.
func (a *App) inbox(mux *http.ServeMux, pages web.Parts) error {
	return inbox.Register(mux, inbox.Parts{
		Person: a.Person, Browsers: pages.Browsers, Locales: a.locales, Assets: pages.Assets, Organization: a.config.Organization, Clock: a.clock,
	})
}

// pruneSignIns runs when the settings may have changed, which is when a leader starts. A full disk must not stop that.
func (a *App) pruneSignIns(ctx context.Context) {
	if err := a.SignIns.Prune(ctx); err != nil {
		fault.Log(ctx, a.log, err)
	}
}
