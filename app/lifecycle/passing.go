package lifecycle

import (
	"cmp"
	"errors"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// NewHolder is who a seat goes to. Their Locale and TimeZone are known only if they have had it before.
type NewHolder struct{ Name, Email, Locale, TimeZone string }

// WhyNotDelegate says why a recipient cannot pass their seat to an address, or returns "".
func (r *Request) WhyNotDelegate(p *store.Recipient, to string) approval.PassRefusal {
	return r.Approval.WhyNotDelegate(KeyPolicy(r.Key), r.Approval.SeatOf(p), to)
}

// WhyNotPass is WhyNotDelegate for an admin.
func (r *Request) WhyNotPass(p *store.Recipient, to string) approval.PassRefusal {
	return r.Approval.WhyNotPass(KeyPolicy(r.Key), r.Approval.SeatOf(p), to)
}

// Delegate passes a seat on at its holder's word, which evidence shows to be theirs, and returns its new holder.
// draftHash is that of the saved draft's link that they used, or nil.
func (r *Request) Delegate(from *store.Recipient, to NewHolder, comment string, evidence approval.Evidence, draftHash []byte) (store.Recipient, error) {
	if err := r.noteDelegation(from, comment, evidence, draftHash); err != nil {
		return store.Recipient{}, err
	}
	return r.pass(from, to, wire.SeatDelegated, actorOf(from, evidence))
}

// noteDelegation retires the links of a seat's holder, which will say that they passed it on.
func (r *Request) noteDelegation(from *store.Recipient, comment string, evidence approval.Evidence, draftHash []byte) error {
	seat := r.Approval.seatOf(from.Seq)
	seat.Comment, seat.LeftBy = comment, string(evidence)
	seat.Locale, seat.TimeZone = from.Locale, from.TimeZone
	link := store.RetiredLink{RequestSeq: r.Seq, Reason: string(LinkDelegated), Locale: from.Locale, SeatSeq: seat.Seq}
	err := r.tx.InsertRetiredLink(link, r.core.LinkHash(from.ID, from.LinkCounter))
	if err == nil && draftHash != nil {
		err = r.tx.InsertRetiredLink(link, draftHash)
	}
	return err
}

// Reassign passes a seat on at an admin's word, and returns its new holder.
func (r *Request) Reassign(from *store.Recipient, to NewHolder, actor string) (store.Recipient, error) {
	if err := r.retire(from.ID, from.LinkCounter, LinkReassigned, from.Locale); err != nil {
		return store.Recipient{}, err
	}
	return r.pass(from, to, wire.SeatReassigned, actor)
}

// ReturnSeat gives a delegate's seat back, where their invitation cannot be delivered. Otherwise a mistyped address would strand it.
// That holds for a reissued link too, or an agent could strand the seat by reissuing while the invitation is being retried.
func (r *Request) ReturnSeat(delegate *store.Recipient) error {
	a := r.Approval
	if a == nil || r.Ended != "" || delegate.Responded || a.seatOf(delegate.Seq).PassedFrom == 0 {
		return nil
	}
	from := a.Row(approval.SeatID(a.seatOf(delegate.Seq).PassedFrom))
	if wire.Vacancy(from.Vacancy) != wire.SeatDelegated || from.Email == "" || r.IsPassedOver(delegate) || r.WhyNotPass(delegate, from.Email) != "" {
		return nil
	}
	if err := r.retire(delegate.ID, delegate.LinkCounter, LinkRemoved, delegate.Locale); err != nil {
		return err
	}
	_, err := r.pass(delegate, NewHolder{from.Name, from.Email, from.Locale, from.TimeZone}, wire.SeatUndelivered, identity.System)
	return err
}

// pass is handOver, and settles the request. If the new holder is away, it returns their deputy.
func (r *Request) pass(from *store.Recipient, to NewHolder, why wire.Vacancy, actor string) (store.Recipient, error) {
	holder, err := r.handOver(from, to, why, actor)
	if err != nil {
		return holder, err
	}
	seat := r.Approval.SeatOf(&holder)
	if err := r.Settle(actor); err != nil {
		return holder, err
	}
	// By their mailbox, since a stand-in may have moved up to the seat of someone who is away.
	asked, _ := r.Approval.SeatOfMailbox(r.Approval.AfterAbsences(r.Approval.Row(seat)).Email)
	return r.tx.Recipient(r.Approval.Row(asked.ID).RecipientSeq)
}

// handOver asks another person in the place of one whose link has been retired: about the same action, and in the same turn.
func (r *Request) handOver(from *store.Recipient, to NewHolder, why wire.Vacancy, actor string) (store.Recipient, error) {
	was := *r.Approval.seatOf(from.Seq)
	p := store.Recipient{ID: keyring.NewID("rcp"), Name: to.Name, Email: to.Email, Locale: to.Locale, TimeZone: to.TimeZone, Prefill: from.Prefill}
	site, siteErr := r.tx.Site()
	content, contentErr := r.tx.Content(r.Seq)
	err := errors.Join(
		siteErr, contentErr,
		r.Vacate(from, why, actor),
		r.DeleteRecipient(from, outbox.Unneeded),
		r.promoteStandIn(&p, actor),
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
	err = r.Invite(site, content, &p, true)
	return p, err
}

// promoteStandIn ends the seat that a new holder has as a stand-in, if they have one, and keeps what was known of them.
func (r *Request) promoteStandIn(holder *store.Recipient, actor string) error {
	seat, seated := r.Approval.SeatOfMailbox(holder.Email)
	if !seated {
		return nil
	}
	standIn, err := r.tx.Recipient(r.Approval.Row(seat.ID).RecipientSeq)
	if err != nil {
		return err
	}
	holder.Name, holder.Locale, holder.TimeZone = cmp.Or(holder.Name, standIn.Name), standIn.Locale, standIn.TimeZone
	return errors.Join(
		r.Vacate(&standIn, wire.SeatReplaced, actor),
		r.retire(standIn.ID, standIn.LinkCounter, LinkReplaced, standIn.Locale),
		r.DeleteRecipient(&standIn, outbox.Replaced),
	)
}

// DelegatorOf returns the row of the seat whose holder delegated to this one, or nil.
func (a *Approval) DelegatorOf(seat *store.Seat) *store.Seat {
	if seat.PassedFrom == 0 {
		return nil
	}
	from, delegated := a.Delegator(a.Seat(approval.SeatID(seat.Seq)))
	if !delegated {
		return nil
	}
	return a.Row(from.ID)
}

// OnBehalfOf returns the address of whoever delegated to a seat, or "".
func (a *Approval) OnBehalfOf(seat *store.Seat) string {
	from := a.DelegatorOf(seat)
	if from == nil {
		return ""
	}
	return from.Email
}

// PassedTo returns the seat that took this one's place when it was passed on, or nil.
func (a *Approval) PassedTo(seat *store.Seat) *store.Seat {
	for i := range a.SeatRows {
		if a.SeatRows[i].PassedFrom == seat.Seq {
			return &a.SeatRows[i]
		}
	}
	return nil
}
