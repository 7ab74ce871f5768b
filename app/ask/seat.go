package ask

import (
	"errors"
	"time"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

// Seat is an approval as one of its people finds it.
type Seat struct {
	KeyName string
	// OfGate says that a gate asks, about a tool call.
	OfGate bool
	// Policy is that of the current stage.
	Policy  wire.Policy
	Verdict wire.Verdict
	// ChangesRequested says that it is declined as it stands, and might pass with changes.
	ChangesRequested bool
	// Of the current stage's People, Needed must approve.
	Needed, People int
	Standing
	// Delegation is how the seat came to them, or nil.
	Delegation  *wire.EarlierDecision
	CanDelegate bool
	// Restored says that a restore has closed it, so it may have had a verdict that is lost.
	Restored bool
	// LocksValues is true where several people must approve, and so must approve the same values.
	LocksValues bool
	// Verify is what their decision needs besides the link, and NeedsCode whether that is a code, as they are not signed in.
	Verify    wire.Verification
	NeedsCode bool
	// SignInRefusal is ErrOtherPerson or ErrNeedsSSO where they must sign in before they can decide, and otherwise nil.
	SignInRefusal error
	// Held is the decision that they last sent for a code, or nil. AwaitsCode says whether one would still confirm it.
	Held       *store.Held
	AwaitsCode bool
	// Outdated says that it can no longer be taken: its edits are to values that are locked now, or its delegate may not have the seat.
	Outdated  bool
	TriesLeft int
	// CodeWait is how long it is until another code may be sent, or 0.
	CodeWait time.Duration
	// Too many wrong codes shut them out until LockedUntil, or for good.
	LockedUntil   time.Time
	LockedForGood bool
}

// Standing is how an approval with stages or stand-ins stands. It is zero for any other.
type Standing struct {
	Stage     int
	Stages    []wire.StageProgress
	Decisions []wire.EarlierDecision
	// StandIn says that the link's holder is one.
	StandIn bool
}

// seatOf returns nil for a form.
func seatOf(tx *store.Tx, r *lifecycle.Request, p *store.Recipient, person *identity.Person) (*Seat, error) {
	if r.Approval == nil {
		return nil, nil
	}
	outcome := r.Outcome()
	restored, restoredErr := r.ClosedAsRestored()
	standing, standingErr := standingOf(tx, r, p, outcome)
	site, siteErr := tx.Site()
	if err := errors.Join(restoredErr, standingErr, siteErr); err != nil {
		return nil, err
	}
	seat := &Seat{
		KeyName: r.Key.Name, Policy: r.Approval.Stages[outcome.Stage-1].Policy, Verdict: verdictOf(r), ChangesRequested: r.ChangesRequested(), Restored: restored,
		Needed: outcome.Needed, People: outcome.Size, Standing: standing, LocksValues: outcome.LocksValues, Verify: r.Verification(p), OfGate: r.Key.OfGate(),
		Delegation: results.Delegation(r.Approval, r.Approval.RowOf(p)), CanDelegate: reachesDelegates(site, p) && r.Approval.CanBeDelegated(r.Approval.SeatOf(p)),
	}
	seat.NeedsCode, seat.SignInRefusal = r.NeedsCode(p) && !isRecipient(person, p), signInRefusal(r, p, person)
	if seat.Verify == wire.VerifyNone {
		return seat, nil
	}
	c, err := tx.Confirmation(p.Seq)
	if c.Decision != "" {
		seat.Held, seat.AwaitsCode, seat.Outdated = &c.Held, r.AwaitsCode(&c), r.Outdates(&c)
	}
	seat.CodeWait = codeWait(&c, r.Now)
	seat.TriesLeft, seat.LockedUntil, seat.LockedForGood = MaxTries-c.Tries, r.LockedUntil(&c), lifecycle.LockedForGood(&c)
	if !seat.NeedsCode && !seat.LockedForGood { // whoever else holds the link can bring a lock-out about, which must not keep out someone who is signed in
		seat.CodeWait, seat.LockedUntil = 0, time.Time{}
	}
	return seat, err
}

// verdictOf knows of an end that is not recorded yet.
func verdictOf(r *lifecycle.Request) wire.Verdict {
	if r.Ended == "" && !r.Preview {
		return r.Outcome().Verdict
	}
	return lifecycle.VerdictAt(&r.Request, r.Status())
}

// standingOf gives the others' words only to someone who can decide, and so needs them.
func standingOf(tx *store.Tx, r *lifecycle.Request, p *store.Recipient, outcome approval.Outcome) (standing Standing, err error) {
	if !r.Approval.HasTurns() {
		return Standing{}, nil
	}
	standing = Standing{Stage: outcome.Stage, StandIn: r.Approval.TurnOf(p).IsStandIn()}
	for _, stage := range outcome.Stages {
		standing.Stages = append(standing.Stages, wire.StageProgress{People: stage.Size, ApprovalsNeeded: stage.Needed, Approvals: stage.Approvals})
	}
	if refusal(r, p) == nil {
		standing.Decisions, err = results.EarlierDecisions(tx, r)
	}
	return standing, err
}

// NeedsSSO reports whether only a sign-in at the provider confirms their decision.
func (s *Seat) NeedsSSO() bool { return s.Verify == wire.VerifySSO }
