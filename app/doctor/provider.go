package doctor

import (
	"context"

	"sayso/app/identity"
)

// provider says nothing where there is none, as a channel does.
func (p Patient) provider(ctx context.Context, c check) {
	if !p.Config.OIDC.Enabled() {
		return
	}
	if p.Provider == nil {
		c.skip("the settings must be mended first")
		return
	}
	if p.Served && !p.Site.HasProvider {
		c.fail("the running Sayso was started without a provider", "Restart it.")
	}
	if err := p.Provider.Check(ctx); err != nil {
		c.fail(err.Error(), "Check oidc.issuer, and that this machine can reach it. For a private authority, set tls.ca_file.")
		return
	}
	c.ok("%s answers; only a sign-in tries the client's secret and its redirect URI, %s", p.Config.OIDC.Issuer, p.Config.BaseURL+identity.CallbackPath)
}
