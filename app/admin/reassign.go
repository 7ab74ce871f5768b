package admin

import "sayso/render/dashboard"

func (v *visit) reassign() error {
	entered := dashboard.Entered{Recipient: v.input("recipient"), To: v.input("to")}
	if _, err := v.Ask.ReassignAsSeen(v.ctx, v.principal, v.id(), entered.Recipient, entered.To, v.seen()); err != nil {
		return v.refuse(err, entered)
	}
	return v.finish("/requests/"+v.id(), dashboard.DoneReassign)
}
