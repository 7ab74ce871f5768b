package app

import (
	"net/http"

	"sayso/app/admin"
	"sayso/app/web"
)

// dashboard adds the routes under /admin.
func (a *App) dashboard(mux *http.ServeMux, pages web.Parts, gates servedGates) error {
	return admin.Register(mux, admin.Parts{
		Ask: a.Ask, Keys: a.Keys, Notify: a.Notify, Operator: a.Operator, Results: a.Results, Usage: a.Usage, SignIns: a.SignIns, Browsers: pages.Browsers,
		Gates: a.Gates, Served: gates.all, UpstreamConnected: gates.connected,
		Assets: pages.Assets, Locales: a.locales, BaseURL: pages.BaseURL, Organization: a.config.Organization.Name,
		Limits: a.limits, Clients: pages.Clients, Clock: a.clock, Log: a.log,
	})
}
