package admin

import (
	"net/http"

	"sayso/app/fault"
	"sayso/app/wire"
)

func (v *visit) export() error {
	ctx := v.r.Context() // unlike a change, it is of no use once the browser has gone
	export, err := v.Results.Export(ctx, v.principal, wire.ExportInput{Target: v.target(), Format: wire.ExportFormat(v.input("format"))})
	if err != nil {
		return err
	}
	wire.SetDownload(v.w, export.Name, export.MediaType)
	if err := export.Copy(v.w, nil); err != nil {
		// The status has gone out, so only a broken connection can tell the browser that the file is not whole.
		if http.NewResponseController(v.w).Flush() == nil {
			fault.Log(ctx, v.Log, err)
		}
		panic(http.ErrAbortHandler)
	}
	return nil
}
