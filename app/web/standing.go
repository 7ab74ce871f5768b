package web

import (
	"sayso/app/wire"
	"sayso/render"
)

// standing returns what an approver is told of the others.
func (v *visit) standing() render.Standing {
	seat := v.link.Approval
	standing := render.Standing{Current: seat.Stage, StandIn: seat.StandIn}
	for _, stage := range seat.Stages {
		standing.Stages = append(standing.Stages, render.Stage{People: stage.People, Needed: stage.ApprovalsNeeded, Approvals: stage.Approvals})
	}
	for _, d := range seat.Decisions {
		stage := &standing.Stages[d.Stage-1]
		stage.Decisions = append(stage.Decisions, v.earlierDecision(d))
	}
	if seat.Delegation != nil {
		standing.Delegation = new(v.earlierDecision(*seat.Delegation))
	}
	return standing
}

func (v *visit) earlierDecision(d wire.EarlierDecision) render.EarlierDecision {
	return render.EarlierDecision{
		Name: d.Name, Email: d.Email, Choice: render.ChoiceOf(string(d.Decision), d.ChangesRequested), Comment: d.Comment,
		At: v.moment(d.SubmittedAt), StandIn: d.StandIn, OnBehalfOf: d.OnBehalfOf, Unverified: d.Unverified,
	}
}
