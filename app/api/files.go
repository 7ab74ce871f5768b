package api

import (
	"net/http"
	"strconv"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/typed"
)

func (d door) file(w http.ResponseWriter, r *http.Request, p identity.Principal) error {
	download, err := d.Results.File(r.Context(), p, r.PathValue("id"))
	if err == nil {
		wire.SendFile(w, download.File, download.Copy)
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
	wire.SendFile(w, download.File, download.Copy)
}
