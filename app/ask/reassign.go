package ask

import (
	"cmp"
	"context"
	"slices"

	"sayso/app/approval"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/notify"
	"sayso/app/wire"
	"sayso/store"
)

// Reassign gives the seat of someone who has not decided to another address, whatever others have decided. from is their
// recipient id or their address. No key may, since an agent would pick its own approvers. It returns the new holder, also when repeated.
// That is their deputy if they are away.
func (s *Service) Reassign(ctx context.Context, p identity.Principal, requestID, from, to string) (wire.Pending, error) {
	return s.ReassignAsSeen(ctx, p, requestID, from, to, Seen{})
}

// ReassignAsSeen is Reassign from a page, which may no longer be true.
func (s *Service) ReassignAsSeen(ctx context.Context, p identity.Principal, requestID, from, to string, seen Seen) (wire.Pending, error) {
	newHolder, ok := parseNewHolder(to)
	if !ok {
		return wire.Pending{}, fault.New(fault.InvalidRequest, "%q is no email address. Write one address, such as max@example.com.", to)
	}
	var holder store.Recipient
	err := identity.Do(ctx, s.core, p, identity.RequestsReassign, func(act *identity.Act) error {
		now, err := s.snapshot(act, requestID)
		if err != nil {
			return err
		}
		if now.Key.OfGate() && !act.ByAdmin() {
			return fault.New(fault.Forbidden, "Only an admin may reassign a seat of a gate's, since the operator has chosen its approvers.")
		}
		if already := now.reassignedTo(from, newHolder.Email); already != nil {
			holder, err = act.Tx.Recipient(already.RecipientSeq)
			return err
		}
		silent, err := now.silentApprover(from)
		if seen.known() && (fault.Is(err, fault.NotFound) || err == nil && silent.Email != seen.Holder) {
			return changedSince("That seat has changed hands")
		}
		if err := cmp.Or(err, seen.checkRevision(now.Revision)); err != nil {
			return err
		}
		if err := now.checkReassignment(silent, newHolder); err != nil {
			return err
		}
		act.Done(now.ID)
		holder, err = now.Reassign(silent, newHolder, act.Actor())
		return err
	})
	if err != nil {
		return wire.Pending{}, err
	}
	return wire.Pending{RecipientID: holder.ID, Name: holder.Name, Email: holder.Email, EmailStatus: s.awaitInvitation(ctx, holder)}, nil
}

// awaitInvitation returns what became of the first attempts at the invitation of a seat's new holder.
func (s *Service) awaitInvitation(ctx context.Context, holder store.Recipient) wire.EmailStatus {
	status := lifecycle.BestStatus(&holder)
	notify.AwaitInvitations(ctx, s.core, []store.Recipient{holder})
	_ = s.core.Read(ctx, func(tx *store.Tx) error { // a failure only leaves it showing as queued
		seats, err := tx.Seats(holder.RequestSeq)
		if err != nil {
			return err
		}
		own := slices.IndexFunc(seats, func(seat store.Seat) bool { return seat.RecipientID == holder.ID })
		if own >= 0 {
			status, err = invitationStatus(tx, &seats[own])
		}
		return err
	})
	return status
}

// invitationStatus returns what the furthest channel did with the invitation of a seat's holder. It is empty once they have left for another reason than its failure.
func invitationStatus(tx *store.Tx, seat *store.Seat) (wire.EmailStatus, error) {
	switch wire.Vacancy(seat.Vacancy) {
	case wire.SeatUndelivered:
		return wire.EmailFailed, nil
	case "":
		p, err := tx.Recipient(seat.RecipientSeq)
		if status := lifecycle.BestStatus(&p); status != wire.EmailUnknown {
			return status, err
		}
		return wire.EmailFailed, err
	default:
		return "", nil
	}
}

// reassignedTo returns the seat that someone's has become, if it has already been reassigned from them to that very address, and otherwise nil.
func (a *snapshot) reassignedTo(idOrAddress, to string) *store.Seat {
	if a.Approval == nil || a.recipientNamed(idOrAddress) != nil {
		return nil
	}
	for i := range a.Approval.SeatRows {
		left := &a.Approval.SeatRows[i]
		if wire.Vacancy(left.Vacancy) != wire.SeatReassigned || !names(idOrAddress, left.RecipientID, left.Email) {
			continue
		}
		next := a.Approval.PassedTo(left)
		if next == nil || next.Email != to {
			continue
		}
		held := a.Approval.AfterAbsences(next)
		if held.Vacancy == "" {
			return held
		}
	}
	return nil
}

// names reports whether what someone has typed is a recipient's id or their address.
func names(idOrAddress, id, email string) bool {
	_, address, _ := wire.ParseAddress(idOrAddress)
	return id == idOrAddress || address != "" && email == address
}

func (a *snapshot) recipientNamed(idOrAddress string) *store.Recipient {
	i := slices.IndexFunc(a.recipients, func(p store.Recipient) bool { return names(idOrAddress, p.ID, p.Email) })
	if i < 0 {
		return nil
	}
	return &a.recipients[i]
}

// silentApprover finds someone whose decision is still wanted, by their recipient id or their address.
func (a *snapshot) silentApprover(idOrAddress string) (*store.Recipient, error) {
	if a.Approval == nil {
		return nil, fault.New(fault.Conflict, "This request is a form, and only an approval has seats. Its key can change who is asked.")
	}
	p := a.recipientNamed(idOrAddress)
	switch {
	case p == nil:
		return nil, fault.New(fault.NotFound, "%q has no seat in this approval. It may have been passed on already.", idOrAddress)
	case p.Responded:
		return nil, fault.New(fault.Conflict, "This person has already decided, and that stands.")
	case a.IsPassedOver(p):
		return nil, fault.New(fault.Conflict, "This person's stage has been approved, so their decision is no longer needed.")
	}
	return p, nil
}

func (a *snapshot) checkReassignment(from *store.Recipient, to lifecycle.NewHolder) error {
	if !a.site.CanDeliver() {
		return fault.New(fault.Conflict, noChannel+"the new approver could not be told.")
	}
	if len(a.Approval.Seats) >= maxSeats {
		return fault.New(fault.Conflict, "An approval can ask %d people in all, those who have left included.", maxSeats)
	}
	switch why := a.WhyNotPass(from, to.Email); why {
	case "":
		return nil
	case approval.NotAllowed:
		return fault.New(fault.Forbidden, "The key %q may ask only %s. Give such an address, or widen the key's list first.", a.Key.Name, allowedIn(a.Key))
	default:
		return fault.New(fault.Conflict, "%s", (&PassError{Why: why}).reason())
	}
}
