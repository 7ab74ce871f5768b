package notify

import (
	"sayso/app/approval"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// cause says why an approver is asked now. It is zero for a form.
type cause struct {
	// lead is the message that their invitation begins with, and address the one that it names.
	lead, address string
	stage, stages int
}

func causeOf(r *lifecycle.Request, p *store.Recipient) cause {
	a := r.Approval
	if a == nil {
		return cause{}
	}
	seat := a.RowOf(p)
	c := cause{lead: "mail.invitation.approval", stage: seat.Stage, stages: len(a.Stages)}
	switch from := a.Seat(approval.SeatID(seat.PassedFrom)); {
	case from.Address != "" && from.Vacancy == wire.SeatUndelivered:
		c.lead, c.address = "mail.invitation.returned", from.Address
	case from.Address != "" && from.Vacancy == wire.SeatDelegated && from.DelegatedBy != approval.BySharedLink: // or it may not have been they
		c.lead, c.address = "mail.invitation.delegated", from.Address
	case seat.StandInAfter > 0:
		c.lead = "mail.invitation.standIn"
	}
	return c
}
