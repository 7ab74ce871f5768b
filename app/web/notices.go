package web

import (
	"net/http"
	"strings"

	"sayso/app/wire"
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
	if err := v.page(http.StatusOK, render.Privacy(page)); err != nil {
		v.fail(err)
	}
}

func (v *visit) showReport() error {
	page := render.ReportPage{Frame: v.frame(), Reasons: wire.ReportReasons()}
	page.Draft, page.Path, page.ReportURL = "", page.ReportURL, "" // they may go back to the form
	return v.page(http.StatusOK, render.Report(page))
}

func (v *visit) receiveReport() error {
	if err := v.Limits.Failures.Take(v.Clients.Address(v.r)); err != nil {
		return err
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, wire.MaxBodyBytes)
	comment := strings.ToValidUTF8(v.r.PostFormValue(render.InputComment), "\uFFFD")
	if err := v.Operator.Report(v.r.Context(), v.link, v.r.PostFormValue(render.InputReason), comment); err != nil {
		return err
	}
	page := v.endPage(render.Done, "reported")
	page.Title, page.Draft, page.ReportURL = "", "", ""
	return v.page(http.StatusOK, render.End(page))
}
