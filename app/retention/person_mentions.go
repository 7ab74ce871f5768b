package retention

import (
	"context"
	"errors"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

// ShowMention returns one response or saved draft of an open link, for an admin to judge whose it is.
func (s *Service) ShowMention(ctx context.Context, p identity.Principal, requestID, id string) (record wire.Record, err error) {
	err = identity.Do(ctx, s.core, p, identity.PeopleSearch, func(act *identity.Act) error {
		at, err := findAnswer(act, requestID, id)
		if err != nil {
			return err
		}
		record, err = s.recordAt(act, at)
		return err
	})
	if err != nil {
		return wire.Record{}, err
	}
	return record, identity.Note(ctx, s.core, p, identity.MentionShow, id)
}

// FindMention returns where a response or a saved draft of an open link is.
func (s *Service) FindMention(ctx context.Context, p identity.Principal, requestID, id string) (at Place, err error) {
	err = identity.Do(ctx, s.core, p, identity.PeopleSearch, func(act *identity.Act) (err error) {
		at, err = findAnswer(act, requestID, id)
		return err
	})
	return at, err
}

// DeleteMention deletes what FindMention returned, with its files. A response stays counted.
func (s *Service) DeleteMention(ctx context.Context, p identity.Principal, at Place) error {
	return identity.Do(ctx, s.core, p, identity.MentionDelete, func(act *identity.Act) error {
		r, err := storedRequest(act, at.RequestID)
		if err != nil {
			return err
		}
		if at.Kind == PlaceDraft {
			_, err = act.Tx.UnsentDraftByID(r.Seq, at.ID)
		} else {
			_, err = act.Tx.Response(r.Seq, at.number)
		}
		if err != nil {
			return noSuchAnswer(err, at)
		}
		act.Done(at.ID)
		return deleteAnswer(act.Tx, at)
	})
}

// findAnswer may walk all of a request's responses, so it belongs in no write.
func findAnswer(act *identity.Act, requestID, id string) (Place, error) {
	r, err := storedRequest(act, requestID)
	if err != nil {
		return Place{}, err
	}
	if !r.Open {
		return Place{}, fault.New(fault.InvalidRequest, "%s has no open link. Its responses are its recipients', and are exported and erased with them.", r.ID)
	}
	heading, err := act.Tx.Heading(r.Seq)
	if err != nil {
		return Place{}, err
	}
	at := Place{RequestID: r.ID, Title: heading.Title, Kind: PlaceResponse, ID: id, requestSeq: r.Seq}
	at.number, err = act.Tx.ResponseNumber(r.Seq, id)
	if !errors.Is(err, store.ErrNotFound) {
		return at, err
	}
	draft, err := act.Tx.UnsentDraftByID(r.Seq, id)
	at.Kind, at.draftSeq = PlaceDraft, draft.Seq
	return at, noSuchAnswer(err, at)
}

// noSuchAnswer words store.ErrNotFound, and leaves any other error as it is.
func noSuchAnswer(err error, at Place) error {
	if errors.Is(err, store.ErrNotFound) {
		return fault.New(fault.NotFound, "%s has no response or saved draft %s. It may have been deleted, and a draft may have been sent.", at.RequestID, at.ID)
	}
	return err
}
