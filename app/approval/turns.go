package approval

import (
	"slices"
	"time"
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
