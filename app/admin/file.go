package admin

import (
	"sayso/app/wire"
)

func (v *visit) file() error {
	download, err := v.Results.File(v.ctx, v.principal, v.id())
	if err != nil {
		return err
	}
	wire.SendFile(v.w, download.File, download.Copy)
	return nil
}
