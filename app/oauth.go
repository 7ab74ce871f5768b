package app

import (
	"net/url"

	"sayso/app/auth"
	"sayso/delivery/webhook"
)

// oauth returns the rules by which MCP clients sign in.
func (a *App) oauth(base *url.URL, keys auth.Keys) (*auth.OAuth, error) {
	c := a.config
	roots, err := readRoots(c.TLS.CAFile)
	if err != nil {
		return nil, err
	}
	guarded := webhook.New(webhook.Options{Allowed: c.Webhooks.AllowCIDRs, Proxy: c.Webhooks.ProxyURL, Roots: roots, UserAgent: "Sayso/" + Version()})
	return &auth.OAuth{
		Keys: keys, Endpoints: []string{auth.MCPPath}, BaseURL: base, RedirectHosts: c.OAuth.RedirectHosts,
		Documents: auth.NewDocuments(c.OAuth.MetadataHosts, guarded, a.clock, a.log), Keyring: a.keyring, Clock: a.clock, Log: a.log,
	}, nil
}
