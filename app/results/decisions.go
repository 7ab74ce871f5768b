package results

import (
	"cmp"

	"sayso/app/approval"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// decided is a decision that counts, with its seat. Its response is zero once its sender has been erased.
type decided struct {
	approval.Decision
	seat     *store.Seat
	response store.Response
}

// decisionsThatCount returns them in the order that they were made.
func decisionsThatCount(tx *store.Tx, r *lifecycle.Request) (list []decided, err error) {
	responses := map[int64]store.Response{} // by recipient
	err = tx.EachResponse(r.Seq, 0, func(response store.Response) bool {
		responses[response.RecipientSeq] = response
		return true
	})
	for _, d := range r.Approval.Decisions {
		if d.Confirmed() {
			seat := r.Approval.Row(d.Seat)
			list = append(list, decided{d, seat, responses[seat.RecipientSeq]})
		}
	}
	return list, err
}

// EarlierDecisions returns an approval's decisions as its other approvers are told them.
func EarlierDecisions(tx *store.Tx, r *lifecycle.Request) (list []wire.EarlierDecision, err error) {
	decisions, err := decisionsThatCount(tx, r)
	for _, d := range decisions {
		list = append(list, wire.EarlierDecision{
			Stage: d.seat.Stage, Name: d.seat.Name, Email: d.seat.Email, StandIn: d.seat.StandInAfter > 0, OnBehalfOf: r.Approval.OnBehalfOf(d.seat),
			Decision: d.Choice, ChangesRequested: d.ChangesRequested, Comment: d.response.Comment, SubmittedAt: d.At,
			Unverified: d.Evidence == approval.BySharedLink,
		})
	}
	return list, err
}

// Delegation returns how a seat came to its holder from someone who delegated it, or nil.
func Delegation(a *lifecycle.Approval, seat *store.Seat) *wire.EarlierDecision {
	// What someone wrote for an approver who is away is for their deputy now.
	from := cmp.Or(a.DelegatorOf(a.BeforeAbsences(seat)), a.DelegatorOf(seat))
	if from == nil {
		return nil
	}
	return &wire.EarlierDecision{
		Stage: from.Stage, Name: from.Name, Email: from.Email, Decision: wire.DecisionDelegated, Comment: from.Comment, SubmittedAt: from.LeftAt,
		Unverified: approval.Evidence(from.LeftBy) == approval.BySharedLink,
	}
}

// addSeats says of an approval's responses which stage they are from, and in whose place.
func addSeats(tx *store.Tx, requestSeq int64, responses []wire.Response) error {
	seats, err := tx.Seats(requestSeq)
	a := lifecycle.ApprovalOfSeats(seats)
	byRecipient := map[string]*store.Seat{}
	for i := range seats {
		byRecipient[seats[i].RecipientID] = &seats[i] // their last is the one that they decided from
	}
	hasTurns := a.HasTurns()
	for i := range responses {
		response := &responses[i]
		seat := byRecipient[response.RecipientID]
		if seat == nil {
			continue
		}
		response.OnBehalfOf = a.OnBehalfOf(seat)
		if hasTurns {
			response.Stage, response.StandIn = seat.Stage, seat.StandInAfter > 0
		}
	}
	return err
}
