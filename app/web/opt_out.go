package web

import (
	"net/http"

	"sayso/render"
	"sayso/render/typed"
)

// optOut serves the link at the foot of a notice. A GET only shows a button. A
// POST may come from a mail program (RFC 8058), so it is not redirected.
func (d *door) optOut(w http.ResponseWriter, r *http.Request) {
	v, token := d.newVisit(w, r), typed.Token(r.PathValue("token"))
	var err error
	if r.Method == http.MethodPost {
		r.Body = http.MaxBytesReader(w, r.Body, 4096)
		err = d.Notify.SetOptOut(r.Context(), token, r.PostFormValue(render.InputUndo) == "")
	}
	if err != nil {
		v.fail(err)
		return
	}
	state, err := d.Notify.OptOut(r.Context(), token)
	if err == nil {
		v.locale = d.Locales.Pick(state.Lang, r.Header.Get("Accept-Language"))
		err = v.page(http.StatusOK, render.OptOut(render.OptOutPage{
			Frame: v.frame(), Path: d.BaseURL.Path + "/opt-out/" + token, Sender: state.Sender, Out: state.Out,
		}))
	}
	if err != nil {
		v.fail(err)
	}
}
