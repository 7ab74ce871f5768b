package web

import (
	"net/http"
	"net/url"
	"strings"

	"sayso/render"
)

// privacy serves the notice, in the language of the page that linked to it.
func (d *door) privacy(w http.ResponseWriter, r *http.Request) {
	if own := d.Organization.PrivacyURL; own != "" {
		http.Redirect(w, r, own, http.StatusFound)
		return
	}
	v := d.newVisit(w, r)
	v.locale = d.Locales.Pick(r.URL.Query().Get("lang"), r.Header.Get("Accept-Language"))
	page := render.PrivacyPage{Frame: v.frame(), Retention: d.Retention.Default, MaxRetention: d.Retention.Max, AuditRetention: d.Audit.Retention}
	page.OffersSignIn = d.Browsers.Offered()
	page.PrivacyURL, page.FormURL = "", d.formBehind(r)
	if err := v.page(http.StatusOK, render.Privacy(page)); err != nil {
		v.fail(err)
	}
}

// formBehind returns the path of the form from which the person came, or "". It goes by the Referer, which
// browsers send only to us: in the notice's own address, the link would go to whoever the notice is passed on to.
func (d *door) formBehind(r *http.Request) string {
	from, err := url.Parse(r.Referer())
	if err != nil || from.Host != d.BaseURL.Host && from.Host != r.Host {
		return ""
	}
	links := d.BaseURL.Path + "/r/"
	rest, isLink := strings.CutPrefix(from.Path, links)
	if !isLink {
		return ""
	}
	token, _, _ := strings.Cut(rest, "/")
	return (&url.URL{Path: links + token, RawQuery: from.RawQuery}).String()
}
