package lifecycle

import (
	"errors"
	"time"

	"sayso/app/approval"
	"sayso/app/core"
	"sayso/app/identity"
	"sayso/app/outbox"
	"sayso/store"
)

// Turns say when an approval's new people are asked, by their ids.
type Turns map[string]approval.Turn

// TurnOf returns that of a recipient's seat.
func (a *Approval) TurnOf(p *store.Recipient) approval.Turn { return a.Seat(a.SeatOf(p)).Turn }

// IsUpcoming reports whether a recipient's turn has not come, so that they have not been asked.
func (r *Request) IsUpcoming(p *store.Recipient) bool {
	return r.Approval != nil && r.Approval.seatOf(p.Seq).AskedAt.IsZero()
}

// IsPassedOver reports whether a recipient's stage has approved, and a later one has begun.
func (r *Request) IsPassedOver(p *store.Recipient) bool {
	return r.Approval != nil && len(r.Approval.Stages) > 1 && r.Approval.seatOf(p.Seq).Stage < r.currentStage()
}

// Stage returns the stage that an approval with stages or stand-ins has reached. For any other request it is 0.
func (r *Request) Stage() int {
	if !r.HasTurns() {
		return 0
	}
	return r.currentStage()
}

// currentStage judges once, since it is asked for each of up to 500 people.
func (r *Request) currentStage() int {
	if r.Approval.stage == 0 {
		r.Approval.stage = r.Outcome().Stage
	}
	return r.Approval.stage
}

// Calls returns when the current stage's stand-ins are to be asked, by their recipients' seqs.
func (r *Request) Calls() map[int64]time.Time {
	if !r.HasTurns() || r.Ended != "" {
		return nil
	}
	calls := map[int64]time.Time{}
	for _, call := range r.Outcome().Calls {
		calls[r.Approval.Row(call.Seat).RecipientSeq] = call.At
	}
	return calls
}

// HasTurns reports whether it is an approval with stages or stand-ins.
func (r *Request) HasTurns() bool { return r.Approval != nil && r.Approval.HasTurns() }

// advance asks those whose turn has come, or their deputies, and reports whether anyone's had.
func (r *Request) advance() (asked bool, err error) {
	asked, err = r.callDue()
	if err != nil {
		return false, err
	}
	return asked, r.passToDeputies()
}

// callDue asks those whose turn has come, notes when the next one's will, and reports whether it asked anyone.
func (r *Request) callDue() (asked bool, err error) {
	if !r.HasTurns() || r.Preview {
		return false, nil
	}
	a := r.Approval
	var due []*store.Seat
	a.nextCall = time.Time{}
	for _, call := range r.Outcome().Calls {
		switch {
		case !r.Now.Before(call.At):
			due = append(due, a.Row(call.Seat))
		case a.nextCall.IsZero() || call.At.Before(a.nextCall):
			a.nextCall = call.At
		}
	}
	if len(due) == 0 {
		return false, nil
	}
	return true, r.callUp(due)
}

// callUp asks the holders of seats, and sends them their links.
func (r *Request) callUp(seats []*store.Seat) error {
	site, siteErr := r.tx.Site()
	content, contentErr := r.tx.Content(r.Seq)
	if err := errors.Join(siteErr, contentErr); err != nil {
		return err
	}
	for _, seat := range seats {
		p, err := r.tx.Recipient(seat.RecipientSeq)
		if err != nil {
			return err
		}
		seat.AskedAt = r.Now
		if err := errors.Join(r.tx.UpdateSeat(seat), r.auditAsked(seat, identity.System)); err != nil {
			return err
		}
		if err := r.Invite(site, content, &p, true); err != nil {
			return err
		}
	}
	r.seatsChanged()
	return r.endMessagesBefore(seats[0].Stage)
}

// endMessagesBefore has the chat messages of earlier stages' people changed, since those can no longer decide.
func (r *Request) endMessagesBefore(stage int) error {
	for _, seat := range r.Approval.SeatRows {
		if seat.Stage >= stage {
			continue
		}
		if err := outbox.EndMessagesOf(r.tx, r.Seq, seat.RecipientSeq, outbox.Unneeded, r.Now); err != nil {
			return err
		}
	}
	return nil
}

// CallStandIns asks those of a request whose time has come.
func CallStandIns(c *core.Core, tx *store.Tx, requestSeq int64) error {
	r, err := LoadBySeq(c, tx, requestSeq)
	if err != nil {
		return store.IgnoreMissing(err)
	}
	return r.Settle(identity.System)
}
