package operator

import (
	"cmp"

	"sayso/app/lifecycle"
	"sayso/store"
)

// The steps of an approval's seats, besides being delegated or reassigned.
const (
	stepStage   = "stage"
	stepStandIn = "stand-in"
	stepChanges = "changes requested"
)

// seatSteps returns when each later stage began, and the latest times that a stand-in was asked or a seat passed on.
func seatSteps(a *lifecycle.Approval) (steps []Step) {
	if a == nil {
		return nil
	}
	began := map[int]Step{}
	for i := range a.SeatRows {
		seat := &a.SeatRows[i]
		if next := a.PassedTo(seat); next != nil {
			steps = append(steps, Step{At: seat.LeftAt, What: seat.Vacancy, Who: holderOf(seat), Whom: holderOf(next)})
		}
		first, known := began[seat.Stage]
		switch {
		case seat.AskedAt.IsZero():
		case seat.StandInAfter > 0:
			steps = append(steps, Step{At: seat.AskedAt, What: stepStandIn, Who: holderOf(seat)})
		case !known || seat.AskedAt.Before(first.At):
			began[seat.Stage] = Step{At: seat.AskedAt, What: stepStage, Count: seat.Stage}
		}
	}
	steps = steps[max(0, len(steps)-timelineEach):]
	for stage := 2; stage <= len(a.Stages); stage++ {
		if step, known := began[stage]; known {
			steps = append(steps, step)
		}
	}
	return steps
}

func holderOf(seat *store.Seat) string { return cmp.Or(seat.Name, seat.Email) }
