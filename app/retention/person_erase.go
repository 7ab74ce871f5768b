package retention

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// Erased is what erasing a person came to. Closed lists the requests that cannot go on without them.
type Erased struct {
	Places, AuditEntries, Feedback, Reports, SignIns, Absences int
	Closed                                                     []string
	// Left is what a new search finds: the mentions, and whatever has come since the first one.
	Left Found
}

// ErasePerson is EraseFound for an admin who does not want to look first.
func (s *Service) ErasePerson(ctx context.Context, p identity.Principal, given string) (Erased, error) {
	found, err := s.FindPerson(ctx, p, given)
	if err != nil {
		return Erased{}, err
	}
	return s.EraseFound(ctx, p, found)
}

// EraseFound deletes what a search took as a person's, and nothing that has come since. Their opt-outs stay: those are hashes,
// and protect them. Their decisions stay, without their name, so a verdict stands and no refusal disappears.
func (s *Service) EraseFound(ctx context.Context, p identity.Principal, found Found) (Erased, error) {
	e := &erasure{Service: s, principal: p, found: found}
	for _, step := range []func(context.Context) error{e.endSignInsAndAbsences, e.erasePlaces, e.blankAuditEntries, e.deleteFeedback, e.blankReports} {
		if err := step(ctx); err != nil {
			return e.out, err
		}
	}
	left, err := s.FindPerson(ctx, p, found.Email)
	e.out.Left = left
	return e.out, err
}

// erasure is one person's, under way.
type erasure struct {
	*Service
	principal identity.Principal
	found     Found
	out       Erased
	audited   bool
}

// write is one of the erasure's many. One audit entry stands for them all, and goes with the first that erases something.
func (e *erasure) write(ctx context.Context, erase func(*identity.Act) (erased bool, err error)) error {
	return identity.DoBatch(ctx, e.core, e.principal, identity.PeopleErase, func(act *identity.Act) error {
		erased, err := erase(act)
		if erased && !e.audited {
			e.audited = true
			act.Done(fmt.Sprint("places: ", len(e.found.Places)))
		}
		return err
	})
}

// An erasure runs in a process of its own, and the one that serves looks at the write lock only every 25 ms or so. So it erases
// for one short stint at a time, and rests for longer than that. These waits are for another process, so they go by the real clock.
const stint, rest = 15 * time.Millisecond, 30 * time.Millisecond

func (e *erasure) erasePlaces(ctx context.Context) error {
	for left := e.found.Places; len(left) > 0; {
		before := e.out
		err := e.write(ctx, func(act *identity.Act) (erased bool, err error) {
			left, err = e.eraseForAStint(act, left)
			return e.out.Places > before.Places, err
		})
		if err != nil {
			e.out = before // nothing of that write was kept
			return err
		}
		if len(left) > 0 {
			time.Sleep(rest)
		}
	}
	return nil
}

// eraseForAStint returns the places that it did not get to.
func (e *erasure) eraseForAStint(act *identity.Act, places []Place) (left []Place, err error) {
	for began := time.Now(); len(places) > 0 && time.Since(began) < stint; places = places[1:] {
		err := e.check(act.Tx, places[0], e.found.Email)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if err := e.erasePlace(act, places[0], e.found.Email, &e.out); err != nil {
			return nil, err
		}
		e.out.Places++
	}
	return places, nil
}

// blankAuditEntries takes as many as were found. Those are the oldest, which come first.
func (e *erasure) blankAuditEntries(ctx context.Context) error {
	const entriesPerStint = 100
	hash := e.core.Keyring.EmailHash(e.found.Email)
	for left := e.found.AuditEntries; left > 0; left -= entriesPerStint {
		err := e.write(ctx, func(act *identity.Act) (bool, error) {
			n, err := act.Tx.BlankAuditEntries(hash, min(left, entriesPerStint))
			e.out.AuditEntries += int(n)
			return n > 0, err
		})
		if err != nil {
			return err
		}
		if left > entriesPerStint {
			time.Sleep(rest)
		}
	}
	return nil
}

func (e *erasure) deleteFeedback(ctx context.Context) error {
	for _, f := range e.found.feedback {
		err := e.write(ctx, func(act *identity.Act) (bool, error) {
			deleted, err := act.Tx.DeleteOneFeedback(f)
			if deleted {
				e.out.Feedback++
			}
			return deleted, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// deleteAnswer deletes a response or a draft of an open link, with its files.
func deleteAnswer(tx *store.Tx, at Place) error {
	if at.Kind == PlaceDraft {
		return tx.DeleteDraft(at.draftSeq)
	}
	return tx.DeleteResponse(at.requestSeq, at.number)
}

func (s *Service) erasePlace(act *identity.Act, at Place, address string, out *Erased) error {
	if at.Kind == PlaceResponse || at.Kind == PlaceDraft {
		return deleteAnswer(act.Tx, at)
	}
	if at.Kind == PlaceEarlierComment {
		return act.Tx.DeleteEarlierComments(at.requestSeq, s.core.Keyring.EmailHash(address))
	}
	r, err := lifecycle.LoadBySeq(s.core, act.Tx, at.requestSeq)
	if err != nil {
		return store.IgnoreMissing(err)
	}
	wasOpen := r.Ended == ""
	if r.Approval != nil {
		// The key's policy first, while the address can still be held to it.
		if err := errors.Join(r.Enforce(act.Actor()), r.EraseSeats(address)); err != nil {
			return err
		}
	}
	if err := eraseRecipient(act, r, s.core.Keyring.EmailHash(address)); err != nil {
		return err
	}
	if err := r.Settle(act.Actor()); err != nil {
		return err
	}
	if wasOpen && wire.RequestStatus(r.Ended) == wire.StatusClosed && !r.Preview {
		out.Closed = append(out.Closed, r.ID)
	}
	return nil
}

// eraseRecipient goes by the address, since the request's people may have changed after the search.
func eraseRecipient(act *identity.Act, r *lifecycle.Request, emailHash []byte) error {
	p, personErr := act.Tx.RecipientWithEmail(r.Seq, emailHash)
	firstTwo, peopleErr := act.Tx.RecipientsAfter(r.Seq, 0, 2)
	if err := cmp.Or(peopleErr, personErr); err != nil {
		return store.IgnoreMissing(err)
	}
	if err := errors.Join(act.Tx.BlankReports(r.Seq, p.Seq), r.DeleteRecipient(&p, outbox.Deleted)); err != nil {
		return err
	}
	if r.Asked == 1 && len(firstTwo) == 1 { // then the request's prefill is theirs too
		if err := erasePrefill(act.Tx, r.Seq); err != nil {
			return err
		}
	}
	switch {
	case p.Responded, r.Approval != nil, r.Status().Final():
		return nil
	case r.Asked == 1:
		_, err := r.Close(act.Actor())
		return err
	}
	r.Asked-- // a form stops waiting for them
	return nil
}

func erasePrefill(tx *store.Tx, requestSeq int64) error {
	content, err := tx.Content(requestSeq)
	if err != nil {
		return err
	}
	content.Prefill = ""
	return errors.Join(tx.UpdateContent(requestSeq, content), tx.DeleteEarlierVersions(requestSeq)) // those have it too
}
