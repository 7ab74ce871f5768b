// Package approval works out an approval's verdict from its stages, seats and
// decisions, its key's policy and the time. It is pure: it reads no store and no clock.
package approval

import (
	"slices"
	"time"

	"sayso/app/wire"
)

// Approval is all that a verdict depends on, besides the key's policy and the time.
type Approval struct {
	Terms
	// Stages decide in turn.
	Stages []Stage
	// Seats are everyone who ever had one.
	Seats []Seat
	// Decisions are in the order that they were sent, and are only ever added.
	Decisions          []Decision
	AskedAt, ExpiresAt time.Time
	// Withdrawn says that its key or an admin has closed it.
	Withdrawn bool
	// Misfit says that a prefilled value breaks its schema, so that nobody can approve without editing it.
	Misfit bool
}

// Stage is a round of approvers with a policy of its own.
type Stage struct{ Policy wire.Policy }

// SeatID tells an approval's seats apart.
type SeatID int64

// Seat is one person's place in a stage.
type Seat struct {
	ID SeatID
	Turn
	// Asked says that their turn has come, and they have been told.
	Asked   bool
	Address string // "" for someone without one, and once they have been erased
	// Action is what they are asked to approve.
	Action Digest
	// PassedFrom is the seat that was delegated or reassigned to them, or 0.
	PassedFrom SeatID
	// DelegatedBy shows, of a seat that was delegated, that its holder did so.
	DelegatedBy Evidence
	Vacancy     wire.Vacancy
	// ErasedUnder is the key's AllowEdition when their address was erased.
	ErasedUnder int
	// LockedOut says that they have entered too many wrong codes, for good.
	LockedOut bool
}

// counts reports whether the seat is still one of the approval's. An erased
// one stays counted, or erasing someone would make an approval easier to pass.
func (s Seat) counts() bool { return s.Vacancy == "" || s.Vacancy == wire.SeatErased }

func (s Seat) wasPassed() bool { return s.PassedFrom != 0 }

// RaisesTheBar reports whether a policy such as "all" counts the seat.
func (s Seat) RaisesTheBar() bool { return s.counts() && !s.IsStandIn() }

// Decision is what was sent from a seat. A delegation is one only while it waits for its code.
type Decision struct {
	Seat   SeatID
	Choice wire.Decision
	// ChangesRequested goes with a refusal, and counts as any other.
	ChangesRequested bool
	Evidence         Evidence
	// Action is what was decided on, with the person's edits. It is empty where that was not recorded.
	Action Digest
	At     time.Time
	// Fresh marks the decision that is being judged for the first time.
	Fresh bool
}

// Confirmed reports whether the decision counts.
func (d Decision) Confirmed() bool { return d.Evidence != Unconfirmed }

// Seat returns a seat, or the zero Seat.
func (a Approval) Seat(id SeatID) Seat {
	for _, seat := range a.Seats {
		if seat.ID == id {
			return seat
		}
	}
	return Seat{}
}

// Fixed reports whether the people and the action can no longer change. A decision that waits for its code fixes them too,
// or an agent could drop whoever is about to refuse. So does a seat that was passed on: that is not the agent's
// to undo, and a delegate reads a comment beside the action.
func (a Approval) Fixed() bool {
	return len(a.Decisions) > 0 || slices.ContainsFunc(a.Seats, Seat.wasPassed)
}

// MayPassOn reports whether a seat that is locked out may go to another address although the approval is Fixed.
// That must lose nobody's word: all that was ever sent is that seat's own plain approvals, none confirmed. So it happens once.
func (a Approval) MayPassOn(lockedOut SeatID) bool {
	if slices.ContainsFunc(a.Seats, Seat.wasPassed) {
		return false
	}
	asked := a.Seat(lockedOut).Action
	for _, d := range a.Decisions {
		if d.Seat != lockedOut || d.Confirmed() || d.Choice != wire.DecisionApproved || d.Action != asked {
			return false
		}
	}
	return true
}

// LastAsked returns the action of a verdict that no decision brought. A vacant seat keeps the action of its time, so it comes last.
func (a Approval) LastAsked() Digest {
	var asked Digest
	for _, seat := range a.Seats {
		if seat.Vacancy == "" {
			return seat.Action
		}
		if seat.Vacancy == wire.SeatErased {
			asked = seat.Action
		}
	}
	return asked
}
