package retention

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

// recordsPerRead keeps each read of an export short, since the write-ahead log cannot be emptied during one.
const recordsPerRead = 50

// ExportPerson returns all that is held about an address.
func (s *Service) ExportPerson(ctx context.Context, p identity.Principal, given string) (wire.Person, error) {
	found, err := s.FindPerson(ctx, p, given)
	if err != nil {
		return wire.Person{}, err
	}
	person := wire.Person{Email: found.Email, Mentions: found.Mentions, Reports: found.describeReports(), SignIns: found.describeSignIns(), Absences: found.describeAbsences()}
	for places := range slices.Chunk(found.Places, recordsPerRead) {
		err := identity.Do(ctx, s.core, p, identity.PeopleSearch, func(act *identity.Act) error { return s.addRecords(act, places, &person) })
		if err != nil {
			return wire.Person{}, err
		}
	}
	err = identity.Do(ctx, s.core, p, identity.PeopleSearch, func(act *identity.Act) error {
		hash := s.core.Keyring.EmailHash(person.Email)
		keys, keysErr := act.Tx.KeysOptedOutOf(hash)
		for _, key := range keys {
			person.OptedOutOf = append(person.OptedOutOf, key.Name)
		}
		entries, entriesErr := act.Tx.AuditEntriesByEmail(hash)
		for _, entry := range entries {
			person.Audit = append(person.Audit, identity.Describe(entry))
		}
		return errors.Join(keysErr, entriesErr)
	})
	if err != nil {
		return wire.Person{}, err
	}
	return person, identity.Note(ctx, s.core, p, identity.PeopleExport, fmt.Sprint("places: ", len(person.Requests)))
}

// addRecords passes over the places that have gone, or stopped being theirs, since the search.
func (s *Service) addRecords(act *identity.Act, places []Place, person *wire.Person) error {
	for _, at := range places {
		var record wire.Record
		err := s.check(act.Tx, at, person.Email)
		if err == nil {
			record, err = s.recordAt(act, at)
		}
		if err == nil {
			person.Requests = append(person.Requests, record)
		}
		if err := store.IgnoreMissing(err); err != nil {
			return err
		}
	}
	return nil
}

// recordAt returns ErrNotFound for a place that has been deleted. One that is only past its time is still held, and so is returned.
func (s *Service) recordAt(act *identity.Act, at Place) (out wire.Record, err error) {
	r, err := act.Tx.Request(at.requestSeq)
	if err != nil {
		return out, err
	}
	key, keyErr := act.Tx.Key(r.KeySeq)
	content, contentErr := act.Tx.Content(r.Seq)
	if err := errors.Join(keyErr, contentErr); err != nil {
		return out, err
	}
	out = wire.Record{RequestID: r.ID, Title: content.Title, Requester: content.Requester, Key: key.Name, CreatedAt: r.CreatedAt, DeleteAt: r.DeleteAt}
	out.Revises, out.RevisedBy = r.Revises, r.RevisedBy
	number := at.number
	switch at.Kind {
	case PlaceResponse: // it has its number
	case PlaceFormerSeat:
		out.Recipient, out.Left = &wire.Recipient{Name: at.formerSeat.Name, Email: at.formerSeat.Email}, at.formerSeat.Vacancy
		out.DelegationComment, out.SignedInAs = at.formerSeat.Comment, results.AccountOf(at.formerSeat)
	case PlaceRecipient:
		number, err = describeRecipient(act.Tx, &r, at.recipientSeq, content, &out)
	case PlaceEarlierComment:
		err = describeEarlierComments(act.Tx, at, &out)
	case PlaceDraft:
		err = describeOpenDraft(act.Tx, at.draftSeq, &out)
	}
	if err != nil || number == 0 {
		return out, err
	}
	responses, _, err := results.Page{After: number - 1, Limit: 1}.Read(s.core, act.Tx, &r)
	if err != nil || len(responses) == 0 || responses[0].Number != number {
		return out, err
	}
	row, err := act.Tx.Response(r.Seq, number)
	out.Response, out.AnsweredInZone = &responses[0], row.Zone
	return out, err
}

// describeRecipient adds a recipient to a record, and returns the number of their response or 0.
func describeRecipient(tx *store.Tx, r *store.Request, seq int64, content store.Content, out *wire.Record) (int, error) {
	p, recipientErr := tx.Recipient(seq)
	c, confirmationErr := tx.Confirmation(seq)
	files, filesErr := tx.UnsentFiles(seq)
	drafts, draftsErr := tx.DraftVersionsOf(seq)
	response, responseErr := tx.ResponseByRecipient(seq)
	seats, seatsErr := tx.Seats(r.Seq)
	if own := slices.IndexFunc(seats, func(seat store.Seat) bool { return seat.RecipientSeq == seq }); own >= 0 {
		out.SignedInAs = results.AccountOf(&seats[own])
	}
	out.Recipient = &wire.Recipient{Name: p.Name, Email: p.Email, Locale: p.Locale, TimeZone: p.TimeZone, Prefill: lifecycle.Prefill(content, p.Prefill).JSON()}
	mail, reach := lifecycle.DescribeReach(r, &p)
	out.EmailStatus, out.Channels, out.RemindedAt = mail, reach.Channels, lifecycle.RemindedAt(&p)
	if c.Decision != "" {
		out.Unconfirmed = lifecycle.DescribeHeld(&c.Held)
		out.Typed, _ = url.ParseQuery(c.Post) // Encode wrote it
	}
	for _, f := range files {
		out.Unsent = append(out.Unsent, results.DescribeFile(f))
	}
	return response.Number, errors.Join(recipientErr, confirmationErr, filesErr, draftsErr, seatsErr, describeDrafts(tx, drafts, out), describeCarryover(tx, seq, out),
		store.IgnoreMissing(responseErr))
}
