package admin

import (
	"net/url"
	"strings"

	"sayso/render/dashboard"
)

// search returns the one that this page shows, or from which the visitor came to a request. It travels
// in addresses and not in a cookie, so that each tab has its own.
func (v *visit) search() dashboard.Search {
	query := v.r.URL.Query()
	switch {
	case v.r.URL.Path == "/admin/requests":
		return dashboard.ReadSearch(v.root(), v.r.URL.RawQuery)
	case query.Has(dashboard.SearchParameter):
		return dashboard.ReadSearch(v.root(), query.Get(dashboard.SearchParameter))
	}
	before, err := url.Parse(v.r.Referer())
	if err != nil || !strings.HasPrefix(v.r.URL.Path, "/admin/requests/") && query.Get("request") == "" {
		return dashboard.Search{}
	}
	return dashboard.ReadSearch(v.root(), before.Query().Get(dashboard.SearchParameter))
}
