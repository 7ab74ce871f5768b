package approval

import (
	"slices"
	"time"

	"sayso/app/wire"
)

// tally is how one stage stands.
type tally struct {
	// size is how many people its policy counts. Of them, own must approve by that policy, and needed by all terms.
	size, own, needed   int
	approvals, refusals []Decision
	// able are those who have not decided and still could, now or as stand-ins.
	able []Seat
}

func (t tally) progress() Progress { return Progress{t.size, t.needed, len(t.approvals)} }

func (t tally) passed() bool { return len(t.approvals) >= t.needed }

// refused reports whether the refusals end the stage by its own policy, whatever else has happened.
func (t tally) refused() bool { return len(t.refusals) > 0 && len(t.refusals) > t.size-t.own }

func (t tally) hopeless() bool {
	return len(t.approvals)+len(t.able) < t.needed || len(t.refusals) > t.size-t.needed
}

// passedAt returns when the approval came that passed the stage.
func (t tally) passedAt() time.Time { return t.approvals[t.needed-1].At }

// tallies returns those of the stages, in order.
func (a Approval) tallies(key KeyPolicy) []tally {
	tallies := make([]tally, len(a.Stages))
	seats := map[SeatID]Seat{}
	for _, seat := range a.Seats {
		seats[seat.ID] = seat
		if seat.RaisesTheBar() {
			tallies[seat.Stage-1].size++
		}
	}
	a.setNeeds(tallies)

	var counted people
	for _, d := range a.Decisions {
		seat := seats[d.Seat]
		late := d.Fresh && !d.At.Before(a.ExpiresAt)
		if !d.Confirmed() || late || !counted.add(seat) {
			continue
		}
		t := &tallies[seat.Stage-1]
		if d.Choice == wire.DecisionApproved {
			t.approvals = append(t.approvals, d)
		} else {
			t.refusals = append(t.refusals, d)
		}
	}
	for _, seat := range a.Seats {
		if seat.Vacancy == "" && !seat.LockedOut && a.AdmitsHolder(key, seat) && counted.add(seat) {
			t := &tallies[seat.Stage-1]
			t.able = append(t.able, seat)
		}
	}
	return tallies
}

// setNeeds lays on the last stage whatever the others leave of MinApprovals.
func (a Approval) setNeeds(tallies []tally) {
	earlier := 0
	for i, stage := range a.Stages {
		t := &tallies[i]
		t.own = max(1, stage.Policy.Needs(t.size))
		t.needed = t.own
		if i == len(a.Stages)-1 {
			t.needed = max(t.own, a.MinApprovals-earlier)
		}
		earlier += t.needed
	}
}

// people counts each seat once, and each mailbox once.
type people struct {
	seats     map[SeatID]bool
	mailboxes map[string]bool
}

// add reports whether the seat's holder is new.
func (p *people) add(seat Seat) bool {
	if p.seats == nil {
		p.seats, p.mailboxes = map[SeatID]bool{}, map[string]bool{}
	}
	mailbox := wire.Mailbox(seat.Address)
	if p.seats[seat.ID] || seat.Address != "" && p.mailboxes[mailbox] {
		return false
	}
	p.seats[seat.ID], p.mailboxes[mailbox] = true, true
	return true
}

func approvalsIn(tallies []tally) (approvals []Decision) {
	for _, t := range tallies {
		approvals = append(approvals, t.approvals...)
	}
	return approvals
}

func (a Approval) restsOnSharedLink(decisions []Decision) bool {
	return slices.ContainsFunc(decisions, func(d Decision) bool { return slices.Contains(a.evidenceOf(d), BySharedLink) })
}
