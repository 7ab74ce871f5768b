package api

import (
	"net/http"

	"sayso/app/identity"
	"sayso/app/wire"
)

func (d door) export(w http.ResponseWriter, r *http.Request, p identity.Principal) error {
	var in wire.ExportInput
	if err := fromEither(w, r, &in); err != nil {
		return err
	}
	in.SetID(r.PathValue("id"))
	export, err := d.Results.Export(r.Context(), p, in)
	if err != nil {
		return err
	}
	wire.SetDownload(w, export.Name, export.MediaType)
	if r.Method == http.MethodHead {
		return nil
	}
	if err := export.Copy(w, nil); err != nil {
		wire.BreakOff(w, r, d.Log, err)
	}
	return nil
}
