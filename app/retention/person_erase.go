package retention

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// Erased is what erasing a person came to. Closed lists the requests that cannot go on without them.
type Erased struct {
	Places, AuditEntries int
	Closed               []string
}

// ErasePerson deletes all that ExportPerson would return, but for the opt-outs, which are hashes and
// protect them. Their decisions stay, without their name, so a verdict stands and no refusal disappears.
func (s *Service) ErasePerson(ctx context.Context, p identity.Principal, given string) (out Erased, err error) {
	address, places, err := s.findPerson(ctx, p, given)
	if err != nil {
		return out, err
	}
	// One entry stands for all the writes, and goes with the first that erases something.
	audited := false
	step := func(erase func(*identity.Act) (erased bool, err error)) error {
		return identity.Do(ctx, s.core, p, identity.PeopleErase, func(act *identity.Act) error {
			erased, err := erase(act)
			if erased && !audited {
				audited = true
				act.Done(fmt.Sprint("places: ", len(places)))
			}
			return err
		})
	}
	for _, at := range places {
		if err := step(func(act *identity.Act) (bool, error) { return true, s.erasePlace(act, at, address, &out) }); err != nil {
			return out, err
		}
		out.Places++
	}
	for more := true; more && err == nil; {
		err = step(func(act *identity.Act) (bool, error) {
			entries, entriesErr := act.Tx.BlankAuditEntries(s.core.Keyring.EmailHash(address), batch)
			feedback, feedbackErr := act.Tx.DeleteFeedbackWith(address)
			out.AuditEntries += int(entries)
			more = entries == batch
			return entries+feedback > 0, errors.Join(entriesErr, feedbackErr)
		})
	}
	return out, err
}

func (s *Service) erasePlace(act *identity.Act, at place, address string, out *Erased) error {
	if at.number != 0 {
		return act.Tx.DeleteResponse(at.requestSeq, at.number)
	}
	if at.draftSeq != 0 {
		return act.Tx.DeleteDraft(at.draftSeq)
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
	if err := eraseRecipient(act, r, address); err != nil {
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
func eraseRecipient(act *identity.Act, r *lifecycle.Request, address string) error {
	people, err := act.Tx.Recipients(r.Seq)
	i := slices.IndexFunc(people, func(p store.Recipient) bool { return p.Email == address })
	if err != nil || i < 0 {
		return err
	}
	p := people[i]
	if err := errors.Join(act.Tx.BlankReports(r.Seq, p.Seq), act.Tx.DeleteRecipient(p.Seq)); err != nil {
		return err
	}
	if r.Asked == 1 { // then the request's prefill is theirs too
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
	return tx.SetContent(requestSeq, content)
}
