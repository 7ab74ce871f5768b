package admin

import "sayso/render/dashboard"

func (v *visit) reassign() error {
	if _, err := v.Ask.Reassign(v.ctx, v.principal, v.id(), v.input("recipient"), v.input("to")); err != nil {
		return err
	}
	return v.finish("/requests/"+v.id(), dashboard.DoneReassign)
}
