package api

import (
	"net/http"
	"strconv"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/render/typed"
)

func (d door) file(w http.ResponseWriter, r *http.Request, p identity.Principal) error {
	download, err := d.Results.File(r.Context(), p, r.PathValue("id"))
	if err == nil {
		sendFile(w, download)
	}
	return err
}

func (d door) signedFile(w http.ResponseWriter, r *http.Request) {
	until, _ := strconv.ParseInt(r.PathValue("until"), 10, 64)
	download, err := d.Results.SignedFile(r.Context(), r.PathValue("id"), until, typed.Token(r.PathValue("token")))
	if err != nil {
		wire.RespondProblem(w, fault.Explain(r.Context(), d.Log, err))
		return
	}
	sendFile(w, download)
}

// sendFile sends a stranger's file so that no browser will show or run it.
func sendFile(w http.ResponseWriter, d results.Download) {
	wire.SetDownload(w, d.Name, "application/octet-stream")
	w.Header().Set("Content-Length", strconv.FormatInt(d.Size, 10))
	_ = d.Copy(w) // a short body tells the client
}
