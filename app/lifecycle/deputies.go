package lifecycle

import (
	"errors"
	"slices"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

// passToDeputies delegates the seats of those who are away, as each has said it should. A seat that the rules of delegation hold back stays theirs.
func (r *Request) passToDeputies() error {
	if r.Approval == nil || r.Preview {
		return nil
	}
	for { // a deputy may be away too
		absences, err := r.tx.AbsencesAmongSeats(r.Seq, r.Now)
		if err != nil || len(absences) == 0 {
			return err
		}
		passed, err := r.passOneOf(absences)
		if err != nil || !passed {
			return err
		}
	}
}

// passOneOf passes on the first seat that can go. That changes where the others can.
func (r *Request) passOneOf(absences []store.Absence) (passed bool, err error) {
	site, siteErr := r.tx.Site()
	content, contentErr := r.tx.Content(r.Seq)
	inChat := wire.AudienceKind(content.AudienceKind) == wire.AudienceChat // so they are not away
	if err := errors.Join(siteErr, contentErr); err != nil || !site.CanDeliver() || inChat {
		return false, err
	}
	a, deciders := r.Approval, r.Outcome().Deciders
	for _, absence := range absences {
		seat, _ := a.SeatOfMailbox(absence.Email)
		evidence := a.Proof.EvidenceOfSignIn(absence.Subject != "")
		if !slices.Contains(deciders, seat.ID) || evidence == approval.Unconfirmed || !a.MayGoToDeputy(KeyPolicy(r.Key), seat.ID, absence.Deputy) {
			continue
		}
		drafts, err := r.tx.DraftVersionsOf(a.Row(seat.ID).RecipientSeq)
		if err != nil {
			return false, err
		}
		if len(drafts) == 0 { // what they have saved would go with their link
			return true, r.passToDeputy(a.Row(seat.ID), absence, evidence)
		}
	}
	return false, nil
}

func (r *Request) passToDeputy(seat *store.Seat, absence store.Absence, evidence approval.Evidence) error {
	from, err := r.tx.Recipient(seat.RecipientSeq)
	if err != nil {
		return err
	}
	seat.Issuer, seat.Subject, seat.DeputyNamedAt = absence.Issuer, absence.Subject, absence.NamedAt
	if err := r.noteDelegation(&from, "", evidence, nil); err != nil {
		return err
	}
	deputy, err := r.handOver(&from, NewHolder{Email: absence.Deputy}, wire.SeatDelegated, identity.AbsentActor(from.ID))
	r.Deputies = append(r.Deputies, deputy)
	return err
}

func wentToDeputy(seat *store.Seat) bool { return !seat.DeputyNamedAt.IsZero() }

func (a *Approval) passedFrom(seat *store.Seat) *store.Seat {
	return a.Row(approval.SeatID(seat.PassedFrom))
}

func cameBack(seat *store.Seat) bool { return wire.Vacancy(seat.Vacancy) == wire.SeatUndelivered }

// AfterAbsences returns the seat of whoever is asked in the place of a seat's holder, who is away. That is
// the holder again where the deputy's mail has bounced. For any other seat it returns the same.
func (a *Approval) AfterAbsences(seat *store.Seat) *store.Seat {
	for wentToDeputy(seat) {
		seat = a.PassedTo(seat)
		if cameBack(seat) {
			seat = a.PassedTo(seat)
		}
	}
	return seat
}

// BeforeAbsences is the reverse: it returns the seat of the one who was meant, where a deputy has it.
func (a *Approval) BeforeAbsences(seat *store.Seat) *store.Seat {
	for seat.PassedFrom != 0 {
		before := a.passedFrom(seat)
		switch {
		case cameBack(before):
			seat = a.passedFrom(before)
		case wentToDeputy(before):
			seat = before
		default:
			return seat
		}
	}
	return seat
}
