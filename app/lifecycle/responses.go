package lifecycle

import (
	"cmp"
	"errors"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

// Decide adds a recipient's decision to an approval. A confirmed one goes on to Respond.
func (r *Request) Decide(p *store.Recipient, choice wire.Decision, evidence approval.Evidence, action approval.Digest) error {
	seat := r.Approval.seatOf(p.Seq)
	d := approval.Decision{
		Seat: approval.SeatID(seat.Seq), Choice: choice, Evidence: evidence, Action: cmp.Or(action, approval.Digest(seat.Action)), At: r.Now, Fresh: true,
	}
	r.Approval.Decisions = append(r.Approval.Decisions, d)

	entry, auditAs := entryAbout(seat), auditDecide
	entry.Decision, entry.Verified, entry.ActionSHA256 = string(choice), string(evidence.Verification()), string(d.Action)
	entry.Unverified = evidence == approval.BySharedLink
	if !d.Confirmed() {
		auditAs = auditHold
	}
	return errors.Join(
		r.tx.InsertDecision(r.Seq, store.Decision{SeatSeq: seat.Seq, Choice: string(choice), Evidence: string(evidence), Action: string(d.Action), At: d.At}),
		r.audit(identity.LinkActor(p.ID), auditAs, entry),
	)
}

// Respond stores a response that has passed every check, gives it its number, and settles the request.
func (r *Request) Respond(response *store.Response) error {
	if wire.Decision(response.Decision) == wire.DecisionDeclined {
		r.Declined++
	} else {
		r.Answered++
	}
	response.Number = r.Responses()
	if err := r.tx.InsertResponse(response); err != nil {
		return err
	}
	end, err := r.findEnding()
	if err != nil {
		return err
	}
	if end.status != "" {
		return r.end(end, identity.System, response)
	}
	if r.tightened {
		err = r.save()
	} else {
		err = r.tx.UpdateCounts(&r.Request)
	}
	if err != nil {
		return err
	}
	return r.announce(r.Now, response, wire.EventSubmitted)
}
