package lifecycle

import (
	"cmp"
	"errors"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// Decide adds a recipient's decision to an approval, with its choice, its evidence and any action of its own. A confirmed one goes on to Respond.
func (r *Request) Decide(p *store.Recipient, d approval.Decision) error {
	seat := r.Approval.seatOf(p.Seq)
	d.Seat, d.Action, d.At, d.Fresh = approval.SeatID(seat.Seq), cmp.Or(d.Action, approval.Digest(seat.Action)), r.Now, true
	r.Approval.Decisions, r.Approval.stage = append(r.Approval.Decisions, d), 0
	entry, auditAs := entryAbout(seat), auditDecide
	entry.Decision, entry.Verified, entry.ActionSHA256 = string(d.Choice), string(d.Evidence.Verification()), string(d.Action)
	entry.Unverified = d.Evidence == approval.BySharedLink
	if d.ChangesRequested {
		entry.Cause = "changes requested"
	}
	if !d.Confirmed() {
		auditAs = auditHold
	}
	return errors.Join(
		r.tx.InsertDecision(r.Seq, store.Decision{
			SeatSeq: seat.Seq, Choice: string(d.Choice), ChangesRequested: d.ChangesRequested, Evidence: string(d.Evidence), Action: string(d.Action), At: d.At,
		}),
		r.audit(actorOf(p, d.Evidence), auditAs, entry),
	)
}

// NoteAccount keeps with a recipient's seat who they are at the provider. Their decision or delegation follows.
func (r *Request) NoteAccount(p *store.Recipient, account wire.ProviderAccount) error {
	seat := r.Approval.seatOf(p.Seq)
	seat.Issuer, seat.Subject = account.Issuer, account.Subject
	return r.tx.UpdateSeat(seat)
}

func actorOf(p *store.Recipient, evidence approval.Evidence) string {
	if evidence == approval.BySignIn || evidence == approval.BySSO {
		return identity.SignedInActor(p.ID)
	}
	return identity.LinkActor(p.ID)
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
	if !r.Open {
		if err := outbox.EndMessagesOf(r.tx, r.Seq, response.RecipientSeq, outbox.Responded, r.Now); err != nil {
			return err
		}
	}
	end, err := r.findEnding()
	if err != nil {
		return err
	}
	if end.status != "" {
		return r.end(end, identity.System, response)
	}
	advanced, err := r.advance()
	if err != nil {
		return err
	}
	if r.tightened || r.HasTurns() {
		err = r.save()
	} else {
		err = r.tx.UpdateCounts(&r.Request)
	}
	switch {
	case err != nil:
		return err
	case advanced:
		return r.announce(r.Now, response, wire.EventSubmitted, wire.EventAdvanced)
	}
	return r.announce(r.Now, response, wire.EventSubmitted)
}
