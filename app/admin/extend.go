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
	extended, err := v.Ask.Extend(v.ctx, v.principal, v.id(), by, v.seen())
	if err != nil {
		return v.refuse(err, dashboard.Entered{By: v.input("by")})
	}
	if !extended {
		return v.finish("/requests/"+v.id(), dashboard.DoneExtendAlready)
	}
	return v.finish("/requests/"+v.id(), dashboard.DoneExtend)
}
