package admin

import (
	"sayso/app/wire"
	"sayso/render/dashboard"
)

func (v *visit) askToClose() error {
	request, err := v.subject()
	if err != nil {
		return err
	}
	return v.show(dashboard.AskToClose(v.frame(), request))
}

func (v *visit) close() error {
	status, err := v.Ask.Close(v.ctx, v.principal, wire.CloseInput{Target: v.target()})
	if err != nil {
		return err
	}
	if !status.JustClosed {
		return v.finish("/requests/"+v.id(), dashboard.DoneTooLate)
	}
	return v.finish("/requests/"+v.id(), dashboard.DoneClose)
}
