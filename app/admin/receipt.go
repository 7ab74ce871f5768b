package admin

import (
	"io"

	"sayso/app/wire"
)

// receipt sends the bare JWS, which is what sayso verify reads.
func (v *visit) receipt() error {
	signed, err := v.Results.Receipt(v.ctx, v.principal, v.target())
	if err != nil {
		return err
	}
	wire.SetDownload(v.w, v.id()+".jws", "application/jose")
	_, _ = io.WriteString(v.w, signed.Receipt+"\n") // the browser has gone
	return nil
}
