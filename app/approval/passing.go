package approval

import (
	"slices"

	"sayso/app/wire"
)

// MostPasses bounds how often one seat changes hands by delegation, and so the mail that its holders can cause.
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

// WhyNotPass says why a seat cannot go to an address, at anyone's word, or returns "".
func (a Approval) WhyNotPass(key KeyPolicy, from SeatID, to string) PassRefusal {
	holder, seated := a.SeatOfMailbox(to)
	switch {
	case !key.Allow.Allows(to):
		return NotAllowed
	case seated && (!holder.waitsToStandInFor(a.Seat(from)) || a.cannotSpare(key, a.Seat(from))):
		return AlreadySeated
	case a.hasErasedDecider():
		return MaybeErased
	}
	return ""
}

// WhyNotDelegate is WhyNotPass with the further rules for a seat's own holder.
func (a Approval) WhyNotDelegate(key KeyPolicy, from SeatID, to string) PassRefusal {
	switch {
	case key.Allow == "" && !wire.DomainOf(a.Seat(from).Address).Allows(to):
		return OtherDomain
	case a.passes(from) >= MostPasses:
		return PassedTooOften
	}
	return a.WhyNotPass(key, from, to)
}

// MayGoToDeputy is WhyNotDelegate for a seat that goes by itself, with nobody there to look.
func (a Approval) MayGoToDeputy(key KeyPolicy, from SeatID, deputy string) bool {
	// Someone who was taken off the approval, or gave their seat away, must not fall into another. That also keeps a seat from going in circles.
	hasLeft := slices.ContainsFunc(a.Seats, func(s Seat) bool { return s.Vacancy != "" && wire.Mailbox(s.Address) == wire.Mailbox(deputy) })
	// A refusal that waits for its code must not be lost to a deputy who approves.
	hasBegun := slices.ContainsFunc(a.Decisions, func(d Decision) bool { return d.Seat == from })
	return !hasLeft && !hasBegun && a.WhyNotDelegate(key, from, deputy) == ""
}

// CanBeDelegated reports whether there may be any address that a seat's holder can pass it to.
func (a Approval) CanBeDelegated(id SeatID) bool {
	return a.passes(id) < MostPasses && !a.hasErasedDecider()
}

// SeatOfMailbox returns the seat that an address, or another of its mailbox, has now.
func (a Approval) SeatOfMailbox(address string) (Seat, bool) {
	i := slices.IndexFunc(a.Seats, func(s Seat) bool { return s.Vacancy == "" && wire.Mailbox(s.Address) == wire.Mailbox(address) })
	if i < 0 {
		return Seat{}, false
	}
	return a.Seats[i], true
}

// waitsToStandInFor is true of the obvious deputy, who gives up waiting to take the other seat.
func (s Seat) waitsToStandInFor(other Seat) bool {
	return s.IsStandIn() && !s.Asked && s.Stage == other.Stage && s.ID != other.ID
}

// cannotSpare reports whether a seat's stage needs all who can still approve, its holder among them.
// A stand-in who took that seat would leave it one short, and so close the approval.
func (a Approval) cannotSpare(key KeyPolicy, seat Seat) bool {
	a.Terms = a.Under(key)
	t := a.tallies(key)[seat.Stage-1]
	return slices.Contains(t.able, seat) && len(t.approvals)+len(t.able) <= t.needed
}

// hasErasedDecider reports whether the address of someone who decided is gone, so that they could be given a second seat and count twice.
func (a Approval) hasErasedDecider() bool {
	return slices.ContainsFunc(a.Decisions, func(d Decision) bool { return d.Confirmed() && a.Seat(d.Seat).Vacancy == wire.SeatErased })
}

// passes returns how many have held a seat before.
func (a Approval) passes(id SeatID) (count int) {
	for seat := a.Seat(id); seat.PassedFrom != 0; seat = a.Seat(seat.PassedFrom) {
		count++
	}
	return count
}

// Delegator returns the seat whose holder delegated to this one. A delegation that came back undelivered is as if it had not been.
func (a Approval) Delegator(seat Seat) (Seat, bool) {
	if seat.PassedFrom == 0 {
		return Seat{}, false
	}
	from := a.Seat(seat.PassedFrom)
	if from.Vacancy == wire.SeatUndelivered {
		return a.Delegator(a.Seat(from.PassedFrom))
	}
	return from, from.Vacancy == wire.SeatDelegated
}

// evidenceOf returns that of a decision, and of each delegation by which its seat came to its holder.
// A verdict is only as sure as the weakest: whoever can delegate for someone can pick who approves.
func (a Approval) evidenceOf(d Decision) []Evidence {
	return append(a.evidenceBehind(a.Seat(d.Seat)), d.Evidence)
}

func (a Approval) evidenceBehind(seat Seat) (chain []Evidence) {
	for from, delegated := a.Delegator(seat); delegated; from, delegated = a.Delegator(from) {
		chain = append(chain, from.DelegatedBy)
	}
	return chain
}

// AdmitsHolder is Admits for whoever has a seat. One that was delegated with less proof than is needed now is not theirs.
func (a Approval) AdmitsHolder(key KeyPolicy, seat Seat) bool {
	return a.Admits(key, seat.Address) && a.Under(key).Proof.acceptsAll(a.evidenceBehind(seat))
}

func (p Proof) acceptsAll(chain []Evidence) bool {
	return !slices.ContainsFunc(chain, func(e Evidence) bool { return !p.Accepts(e) })
}
