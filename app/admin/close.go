package admin

import (
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

func (v *visit) askToClose() error {
	if err := v.principal.Permit(identity.RequestsClose); err != nil {
		return err
	}
	request, err := v.subject()
	if err != nil {
		return err
	}
	if request.Ended {
		return v.finish("/requests/"+v.id(), dashboard.DoneTooLate)
	}
	return v.show(dashboard.AskToClose(v.frame(), request))
}

func (v *visit) close() error {
	status, err := v.Ask.Close(v.ctx, v.principal, wire.CloseInput{Target: v.target()})
	if err != nil {
		return err
	}
	if status.Status != wire.StatusClosed {
		return v.finish("/requests/"+v.id(), dashboard.DoneTooLate)
	}
	return v.finish("/requests/"+v.id(), dashboard.DoneClose)
}
