package person

import (
	"cmp"
	"context"
	"errors"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

const (
	dealtPerPage = 25
	// LastDealtPage bounds the numbers of pages.
	LastDealtPage = 10_000
)

// Dealt returns a page of what a person has responded to or passed on, the latest first, while that is kept. Pages count from 1.
func (s *Service) Dealt(ctx context.Context, cookie string, page int) (list []Dealt, more bool, err error) {
	skip := (page - 1) * dealtPerPage
	err = identity.AsPerson(ctx, s.core, s.core.Read, cookie, func(tx *store.Tx, p *identity.Person) error {
		places, err := tx.Dealt(s.core.Keyring.EmailHash(p.Address()), s.core.Now(), skip, dealtPerPage+1)
		if err != nil {
			return err
		}
		more = len(places) > dealtPerPage
		for _, place := range places[:min(len(places), dealtPerPage)] {
			entry, err := s.dealt(tx, place)
			if err != nil {
				return err
			}
			list = append(list, entry)
		}
		return nil
	})
	return list, more, err
}

func (s *Service) dealt(tx *store.Tx, place store.Involvement) (Dealt, error) {
	r, err := lifecycle.LoadBySeq(s.core, tx, place.RequestSeq)
	if err != nil {
		return Dealt{}, err
	}
	entry := Dealt{At: place.At}
	if place.SeatSeq != 0 { // the outcome is no longer theirs to know, as on their link
		seat := r.Approval.Row(approval.SeatID(place.SeatSeq))
		entry.Item, err = s.item(tx, r, nil)
		entry.Decision, entry.PassedTo, entry.Zone = wire.DecisionDelegated, r.Approval.PassedTo(seat).Email, seat.TimeZone
		return entry, err
	}
	p, recipientErr := tx.Recipient(place.RecipientSeq)
	response, responseErr := tx.ResponseByRecipient(place.RecipientSeq)
	restored, restoredErr := r.ClosedAsRestored()
	entry.Item, err = s.item(tx, r, &p)
	entry.Decision, entry.ChangesRequested, entry.Zone = wire.Decision(response.Decision), response.ChangesRequested, cmp.Or(response.Zone, p.TimeZone)
	if !restored {
		entry.Verdict = lifecycle.VerdictAt(&r.Request, lifecycle.StatusOf(&r.Request, r.Now))
	}
	return entry, errors.Join(recipientErr, responseErr, restoredErr, err)
}
