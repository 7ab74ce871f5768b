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
		if slices.Contains(deciders, seat.ID) && evidence != approval.Unconfirmed && a.MayGoToDeputy(KeyPolicy(r.Key), seat.ID, absence.Deputy) {
			return true, r.passToDeputy(a.Row(seat.ID).RecipientSeq, absence, evidence)
		}
	}
	return false, nil
}

func (r *Request) passToDeputy(recipientSeq int64, absence store.Absence, evidence approval.Evidence) error {
	from, err := r.tx.Recipient(recipientSeq)
	if err != nil {
		return err
	}
	account := wire.ProviderAccount{Issuer: absence.Issuer, Subject: absence.Subject}
	if err := errors.Join(r.NoteAccount(&from, account), r.noteDelegation(&from, "", evidence, nil)); err != nil {
		return err
	}
	deputy, err := r.handOver(&from, NewHolder{Email: absence.Deputy}, wire.SeatDelegated, identity.AbsentActor(from.ID))
	r.Deputies = append(r.Deputies, deputy)
	return err
}
