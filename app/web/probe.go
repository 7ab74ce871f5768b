package web

import (
	"net/http"

	"sayso/app/fault"
)

// probe tells a device whether it may delete a link's draft. The device knows the link only by its hash.
func (d *door) probe(w http.ResponseWriter, r *http.Request) {
	ended, err := false, d.Limits.Address.Take(d.Clients.Address(r))
	if err == nil {
		ended, err = d.Ask.LinkEnded(r.Context(), r.PathValue("fingerprint"))
	}
	switch {
	case err != nil:
		w.WriteHeader(fault.Explain(r.Context(), d.Log, err).Code.Status())
	case ended:
		w.WriteHeader(http.StatusGone)
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}

func (v *visit) probePath() string { return v.linkPath(v.link.Fingerprint()) + "/ended" }
