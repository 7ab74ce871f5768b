package app

import (
	"fmt"
	"net/http"

	"sayso/app/fault"
	"sayso/app/health"
	"sayso/store"
)

func (a *App) health(w http.ResponseWriter, r *http.Request) {
	w.Header().Set(health.InstanceHeader, a.instance)
	err := a.core.Read(r.Context(), func(tx *store.Tx) error {
		_, err := tx.Site()
		return err
	})
	if err != nil {
		http.Error(w, fault.Explain(r.Context(), a.log, err).Detail, http.StatusServiceUnavailable)
		return
	}
	_, _ = fmt.Fprintln(w, "ok") // the prober has gone
}
