package ask

import (
	"sayso/app/approval"
	"sayso/app/lifecycle"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

// Standing is how an approval with stages or stand-ins stands. It is zero for any other.
type Standing struct {
	Stage     int
	Stages    []wire.StageProgress
	Decisions []wire.EarlierDecision
	// OwnStage is that of the link's holder, and StandIn says that they are one.
	OwnStage int
	StandIn  bool
}

// standingOf gives the others' words only to someone who can decide, and so needs them.
func standingOf(tx *store.Tx, r *lifecycle.Request, p *store.Recipient, outcome approval.Outcome) (standing Standing, err error) {
	if !r.Approval.HasTurns() {
		return Standing{}, nil
	}
	turn := r.Approval.TurnOf(p)
	standing = Standing{Stage: outcome.Stage, OwnStage: turn.Stage, StandIn: turn.IsStandIn()}
	for _, stage := range outcome.Stages {
		standing.Stages = append(standing.Stages, wire.StageProgress{People: stage.Size, ApprovalsNeeded: stage.Needed, Approvals: stage.Approvals})
	}
	if refusal(r, p) == nil {
		standing.Decisions, err = results.EarlierDecisions(tx, r)
	}
	return standing, err
}
