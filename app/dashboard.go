package app

import (
	"context"
	"net/http"

	"sayso/app/admin"
	"sayso/app/fault"
	"sayso/app/notify"
	"sayso/app/web"
)

// dashboard adds the routes under /admin.
func (a *App) dashboard(mux *http.ServeMux, pages web.Parts, gates servedGates, sender *notify.Sender) error {
	parts := admin.Parts{
		Ask: a.Ask, Keys: a.Keys, Notify: a.Notify, Operator: a.Operator, Results: a.Results, Usage: a.Usage, SignIns: a.SignIns,
		Gates: a.Gates, Served: gates.all, UpstreamConnected: gates.connected,
		Assets: pages.Assets, English: a.locales.Pick(), BaseURL: pages.BaseURL, Organization: a.config.Organization.Name,
		Limits: a.limits, Clients: pages.Clients, Clock: a.clock, Log: a.log,
	}
	if a.config.CanMail() && len(a.config.Admin.Addresses()) > 0 {
		parts.MailSignIn = sender.SignIn
	}
	return admin.Register(mux, parts)
}

// pruneSignIns runs when the settings may have changed, which is when a leader starts.
func (a *App) pruneSignIns(ctx context.Context) {
	if err := a.SignIns.Prune(ctx); err != nil {
		fault.Log(ctx, a.log, err)
	}
}
