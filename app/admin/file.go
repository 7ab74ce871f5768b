package admin

import (
	"strconv"

	"sayso/app/wire"
)

func (v *visit) file() error {
	download, err := v.Results.File(v.ctx, v.principal, v.id())
	if err != nil {
		return err
	}
	wire.SetDownload(v.w, download.Name, "application/octet-stream")
	v.w.Header().Set("Content-Length", strconv.FormatInt(download.Size, 10))
	_ = download.Copy(v.w) // a short body tells the browser
	return nil
}
