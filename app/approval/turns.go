package approval

import (
	"slices"
	"time"

	"sayso/app/wire"
)

// Turn says when a seat's holder is asked.
type Turn struct {
	// Stage counts from 1.
	Stage int
	// StandInAfter makes them a stand-in, who is asked once the stage has been open this long.
	// They fill a silent person's seat, so they change neither the approvals needed nor the refusals that end it.
	StandInAfter time.Duration
}

// IsStandIn reports whether they are asked only if others stay silent.
func (t Turn) IsStandIn() bool { return t.StandInAfter > 0 }

// IsFirst reports whether they are asked as soon as the approval is made.
func (t Turn) IsFirst() bool { return t.Stage == 1 && !t.IsStandIn() }

// Call is a seat of the current stage whose holder is yet to be asked, and when.
type Call struct {
	Seat SeatID
	At   time.Time
}

// HasTurns reports whether the approval has stages or stand-ins, so that not all are asked at once.
func (a Approval) HasTurns() bool {
	return slices.ContainsFunc(a.Seats, func(s Seat) bool { return !s.IsFirst() })
}

// PeopleAsked returns how many have been asked so far, less those who have left.
func (a Approval) PeopleAsked() (asked int) {
	for _, seat := range a.Seats {
		if seat.Asked && seat.counts() {
			asked++
		}
	}
	return asked
}

// noteTurns says who of the current stage can decide, and who is to be asked before the approval runs out.
func (a Approval) noteTurns(out *Outcome, tallies []tally) {
	began := a.AskedAt
	if out.Stage > 1 {
		began = tallies[out.Stage-2].passedAt()
	}
	for _, seat := range tallies[out.Stage-1].able {
		switch due := began.Add(seat.StandInAfter); {
		case seat.Asked:
			out.Deciders = append(out.Deciders, seat.ID)
		case due.Before(a.ExpiresAt):
			out.Calls = append(out.Calls, Call{seat.ID, due})
		}
	}
}

// MostPasses bounds how often one seat is delegated, and so the mail that its holders can cause.
const MostPasses = 5

// PassRefusal is why a seat cannot go to an address.
type PassRefusal string

// The refusals.
const (
	NotAllowed     PassRefusal = "not allowed"
	OtherDomain    PassRefusal = "other domain"
	AlreadySeated  PassRefusal = "already seated"
	PassedTooOften PassRefusal = "passed too often"
	MaybeErased    PassRefusal = "maybe erased"
)

// WhyNotReassign says why an admin cannot give a seat to an address, or returns "".
func (a Approval) WhyNotReassign(key KeyPolicy, to string) PassRefusal {
	seated := func(s Seat) bool { return s.Vacancy == "" && wire.Mailbox(s.Address) == wire.Mailbox(to) }
	switch {
	case !key.Allow.Allows(to):
		return NotAllowed
	case slices.ContainsFunc(a.Seats, seated):
		return AlreadySeated
	}
	return ""
}

// WhyNotDelegate says why a seat's holder cannot pass it to an address, or returns "".
func (a Approval) WhyNotDelegate(key KeyPolicy, from SeatID, to string) PassRefusal {
	if key.Allow == "" && !wire.DomainOf(a.Seat(from).Address).Allows(to) {
		return OtherDomain
	}
	if why := a.WhyNotReassign(key, to); why != "" {
		return why
	}
	return a.WhyNoDelegation(from)
}

// WhyNoDelegation says why a seat's holder cannot pass it to anyone, or returns "".
func (a Approval) WhyNoDelegation(from SeatID) PassRefusal {
	// An erased approver's address is gone, so they could be given a second seat and count twice.
	byErased := func(d Decision) bool { return d.Confirmed() && a.Seat(d.Seat).Vacancy == wire.SeatErased }
	switch {
	case a.passes(from) >= MostPasses:
		return PassedTooOften
	case slices.ContainsFunc(a.Decisions, byErased):
		return MaybeErased
	}
	return ""
}

// passes returns how many have held a seat before.
func (a Approval) passes(id SeatID) (count int) {
	for seat := a.Seat(id); seat.PassedFrom != 0; seat = a.Seat(seat.PassedFrom) {
		count++
	}
	return count
}
