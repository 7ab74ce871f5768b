package admin

import (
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
		wire.BreakOff(v.w, v.r, v.Log, err)
	}
	return nil
}
