package admin

import "sayso/render/dashboard"

func (v *visit) askToDelete() error {
	request, err := v.subject()
	if err != nil {
		return err
	}
	return v.show(dashboard.AskToDelete(v.frame(), request))
}

func (v *visit) delete() error {
	if err := v.Ask.Discard(v.ctx, v.principal, v.id()); err != nil {
		return err
	}
	return v.finish("/requests", dashboard.DoneDelete)
}
