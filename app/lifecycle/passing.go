package lifecycle

import (
	"errors"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// Successor is who a seat goes to.
type Successor struct{ Name, Email string }

// WhyNotDelegate says why a recipient cannot pass their seat to an address, or returns "".
func (r *Request) WhyNotDelegate(p *store.Recipient, to string) approval.PassRefusal {
	return r.Approval.WhyNotDelegate(KeyPolicy(r.Key), r.Approval.SeatOf(p), to)
}

// Delegate passes a seat on at its holder's word, which evidence shows to be theirs.
func (r *Request) Delegate(from *store.Recipient, to Successor, comment string, evidence approval.Evidence) error {
	seat := r.Approval.seatOf(from.Seq)
	seat.Comment, seat.LeftBy = comment, string(evidence)
	link := store.RetiredLink{Reason: string(LinkDelegated), SeatSeq: seat.Seq}
	_, err := r.pass(from, to, link, wire.SeatDelegated, identity.LinkActor(from.ID))
	return err
}

// Reassign passes a seat on at an admin's word, and returns its new holder.
func (r *Request) Reassign(from *store.Recipient, to Successor, actor string) (store.Recipient, error) {
	return r.pass(from, to, store.RetiredLink{Reason: string(LinkReassigned)}, wire.SeatReassigned, actor)
}

// pass ends one person's link, and asks another about the same action in the same turn.
func (r *Request) pass(from *store.Recipient, to Successor, link store.RetiredLink, why wire.Vacancy, actor string) (store.Recipient, error) {
	was := *r.Approval.seatOf(from.Seq)
	p := store.Recipient{ID: keyring.NewID("rcp"), Name: to.Name, Email: to.Email, Prefill: from.Prefill}
	link.RequestSeq, link.Locale = r.Seq, from.Locale
	site, siteErr := r.tx.Site()
	content, contentErr := r.tx.Content(r.Seq)
	err := errors.Join(
		siteErr, contentErr,
		r.tx.InsertRetiredLink(link, r.core.LinkHash(from.ID, from.LinkCounter)),
		r.Vacate(from, why, actor),
		r.tx.DropMail(from.Seq, outbox.RecipientPurposes()...),
		r.tx.DeleteRecipient(from.Seq),
		r.InsertRecipient(&p),
	)
	if err != nil {
		return p, err
	}
	seat := store.Seat{Stage: was.Stage, StandInAfter: was.StandInAfter, Action: was.Action, PassedFrom: was.Seq}
	if err := r.addSeat(seat, p, !was.AskedAt.IsZero(), actor); err != nil {
		return p, err
	}
	r.seatsChanged()
	if err := r.Invite(site, content, &p, true); err != nil {
		return p, err
	}
	return p, r.Settle(actor)
}

// Delegator returns the seat whose holder delegated to this one, or nil.
func (a *Approval) Delegator(seat *store.Seat) *store.Seat {
	if seat.PassedFrom == 0 {
		return nil
	}
	from := a.Row(approval.SeatID(seat.PassedFrom))
	if wire.Vacancy(from.Vacancy) != wire.SeatDelegated {
		return nil
	}
	return from
}

// OnBehalfOf returns the address of whoever delegated to a seat, or "".
func (a *Approval) OnBehalfOf(seat *store.Seat) string {
	from := a.Delegator(seat)
	if from == nil {
		return ""
	}
	return from.Email
}

// Successor returns the seat that took this one's place when it was passed on, or nil.
func (a *Approval) Successor(seat *store.Seat) *store.Seat {
	for i := range a.SeatRows {
		if a.SeatRows[i].PassedFrom == seat.Seq {
			return &a.SeatRows[i]
		}
	}
	return nil
}
