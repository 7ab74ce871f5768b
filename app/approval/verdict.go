package approval

import (
	"slices"
	"time"

	"sayso/app/wire"
)

// Outcome is how an approval stands.
type Outcome struct {
	Verdict wire.Verdict
	// Unverified says that the verdict rests on a link that the caller held, and on no code or sign-in.
	Unverified bool
	// Action is what the decision that brought the verdict was on. It is empty for other verdicts.
	Action Digest
	// Obstacle says why it is closed, unless it was withdrawn.
	Obstacle Obstacle

	// Stage is the first that has not passed, or else the last.
	Stage int
	Progress
	// Stages has each one's, in order.
	Stages []Progress
	// ChangesRequested says that one of the stage's refusals asks for changes.
	ChangesRequested bool
	// LocksValues is true where several people must approve, and so must approve the same values.
	LocksValues bool
	// Deciders are the seats that can decide now.
	Deciders []SeatID
	Calls    []Call
}

// Progress is how far a stage has come: of its Size people, Needed must approve.
type Progress struct{ Size, Needed, Approvals int }

// Obstacle is why an approval can no longer pass, though nobody's refusal has ended it.
type Obstacle string

// The obstacles.
const (
	KeyRevoked        Obstacle = "its key is revoked"
	ForbiddenApproval Obstacle = "it holds an approval that the key's policy does not allow"
	DifferentActions  Obstacle = "several must approve, and they were asked about different values"
	LockedMisfit      Obstacle = "several must approve, which locks a prefilled value that its schema refuses"
	TooFewLeft        Obstacle = "too few people are left who may approve"
)

// Judge gives the verdict. Only people approve or decline: time, an erasure or a change of policy never does.
func Judge(a Approval, key KeyPolicy, now time.Time) Outcome {
	a.Terms = a.Under(key)
	tallies := a.tallies(key)
	current := slices.IndexFunc(tallies, func(t tally) bool { return !t.passed() })
	allPassed := current < 0
	if allPassed {
		current = len(tallies) - 1
	}
	stage := tallies[current]
	out := Outcome{Stage: current + 1, Progress: stage.progress(), LocksValues: len(tallies) > 1 || stage.needed > 1}
	out.ChangesRequested = slices.ContainsFunc(stage.refusals, func(d Decision) bool { return d.ChangesRequested })
	for _, t := range tallies {
		out.Stages = append(out.Stages, t.progress())
	}
	obstacle := a.obstacle(key, tallies, out.LocksValues)
	justRefused := slices.ContainsFunc(stage.refusals, func(d Decision) bool { return d.Fresh })

	switch {
	case allPassed && obstacle == "":
		out.decide(a, wire.VerdictApproved, approvalsIn(tallies))
	case !allPassed && (stage.refused() || justRefused && stage.hopeless()):
		out.decide(a, wire.VerdictDeclined, stage.refusals)
	case !now.Before(a.ExpiresAt):
		out.Verdict = wire.VerdictExpired
	case a.Withdrawn:
		out.Verdict = wire.VerdictClosed
	case obstacle != "":
		out.Verdict, out.Obstacle = wire.VerdictClosed, obstacle
	default:
		out.Verdict = wire.VerdictPending
		a.noteTurns(&out, tallies)
	}
	return out
}

func (o *Outcome) decide(a Approval, verdict wire.Verdict, basis []Decision) {
	o.Verdict, o.Unverified, o.Action = verdict, a.restsOnSharedLink(basis), basis[len(basis)-1].Action
}

// obstacle returns what keeps the approval from passing, or "".
func (a Approval) obstacle(key KeyPolicy, tallies []tally, several bool) Obstacle {
	forbidden := func(d Decision) bool { return !a.mayCount(key, d) }
	switch {
	case key.Revoked:
		return KeyRevoked
	case slices.ContainsFunc(approvalsIn(tallies), forbidden):
		return ForbiddenApproval
	case slices.ContainsFunc(tallies, func(t tally) bool { return !t.passed() && t.hopeless() }):
		return TooFewLeft
	case several && a.actionsDiffer(tallies):
		return DifferentActions
	case several && a.Misfit:
		return LockedMisfit
	}
	return ""
}

// mayCount reports whether an approval that was given meets the key's policy as that is now.
func (a Approval) mayCount(key KeyPolicy, d Decision) bool {
	seat := a.Seat(d.Seat)
	switch {
	case !a.Proof.acceptsAll(a.evidenceOf(d)):
		return false
	case seat.Vacancy == wire.SeatErased: // the address passed the list of that time, and cannot be held to another
		return key.Allow == "" || seat.ErasedUnder == key.AllowEdition
	}
	return key.Allow.Allows(seat.Address)
}

// actionsDiffer reports whether those who have approved or still may are not all about the same action.
func (a Approval) actionsDiffer(tallies []tally) bool {
	actions := map[Digest]bool{}
	for _, t := range tallies {
		for _, d := range t.approvals {
			actions[d.Action], actions[a.Seat(d.Seat).Action] = true, true
		}
		for _, seat := range t.able {
			actions[seat.Action] = true
		}
	}
	delete(actions, "")
	return len(actions) > 1
}
