package admin

import (
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

func (v *visit) extend() error {
	by, err := wire.ParseDuration(v.input("by"))
	if err != nil {
		return fault.New(fault.InvalidRequest, "To extend a request, %v.", err)
	}
	if err := v.Ask.Extend(v.ctx, v.principal, v.id(), by); err != nil {
		return err
	}
	return v.finish("/requests/"+v.id(), dashboard.DoneExtend)
}
