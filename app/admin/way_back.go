package admin

import "sayso/render/dashboard"

// search returns the one that this page shows, or from which the visitor came to a request. It travels
// in addresses and not in a cookie, so that each tab has its own.
func (v *visit) search() dashboard.Search {
	if v.r.URL.Path == "/admin/requests" {
		return dashboard.ReadSearch(v.root(), v.r.URL.RawQuery)
	}
	return dashboard.ReadSearch(v.root(), v.r.URL.Query().Get(dashboard.SearchParameter))
}
