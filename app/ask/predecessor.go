package ask

import (
	"errors"
	"slices"
	"strings"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// longestChain bounds a walk from a request through its revisions.
const longestChain = 100

// predecessor is the request that a candidate revises, as its review found it.
type predecessor struct {
	*lifecycle.Request
	content store.Content
	roster  store.Roster
	people  []store.Recipient
	// carriedThrough is the number of the last response that the revision knows of.
	carriedThrough int
	// absentees are those whose seats deputies have. Each has the seq and the prefill of that deputy.
	absentees []store.Recipient
	// leftBehind are people of the requests before it. They are read only for an input that names its people.
	leftBehind []store.Recipient
	// fitted returns as much of a stored prefill as the revision's form can show.
	fitted func(prefill string) string
	// personalPrefill is the request's, where that goes on with its only person and to nobody else.
	personalPrefill string
}

// predecessorOf returns the request that an input revises.
func (s *Service) predecessorOf(act *identity.Act, in wire.CreateInput) (*predecessor, error) {
	from, err := s.findPredecessor(act, in.Revises)
	if err != nil {
		return nil, err
	}
	from.people, err = act.Tx.Recipients(from.Seq)
	from.findAbsentees()
	if err == nil && namesPeople(in.Audience) {
		from.leftBehind, err = peopleLeftBehind(act, from.Request.Request)
		from.leftBehind = slices.DeleteFunc(from.leftBehind, func(p store.Recipient) bool { return from.isAbsentee(p.Email) })
	}
	return from, err
}

// findPredecessor returns a request that the principal may revise, without its people.
func (s *Service) findPredecessor(act *identity.Act, id string) (*predecessor, error) {
	r, err := lifecycle.Find(s.core, act, strings.TrimSpace(id))
	switch {
	case fault.Is(err, fault.NotFound), fault.Is(err, fault.InvalidRequest):
		return nil, fault.At(fault.InvalidRequest, "/revises",
			"This key has no such request. Check the requestId, or list your requests. If it has been deleted, create a new one without revises.")
	case err != nil:
		return nil, err
	case r.RevisedBy != "":
		return nil, alreadyRevised(act, r.Request)
	}
	content, contentErr := act.Tx.Content(r.Seq)
	roster, rosterErr := act.Tx.Roster(r.Seq)
	return &predecessor{Request: r, content: content, roster: roster, carriedThrough: r.Responses()}, errors.Join(contentErr, rosterErr)
}

// alreadyRevised names the newest revision, which is also how a caller whose reply was lost finds its request.
func alreadyRevised(act *identity.Act, r store.Request) error {
	for range longestChain {
		next, err := act.Request(r.RevisedBy)
		if fault.Is(err, fault.NotFound) {
			return fault.At(fault.Conflict, "/revises",
				"This request has already been revised, and its revision %s has been deleted. Create a new request without revises.", r.RevisedBy)
		}
		if err != nil {
			return err
		}
		r = next
		if r.RevisedBy == "" {
			break
		}
	}
	return fault.At(fault.Conflict, "/revises",
		"This request has already been revised, so nothing was made. Its newest revision is %s: read that one's status, or revise that one instead.", r.ID)
}

// sameAs reports whether the same would be taken over from both, but for a form's later answers: carryLateAnswers sees to those.
func (a *predecessor) sameAs(b *predecessor) bool {
	return a.content == b.content && a.roster == b.roster && (a.Approval == nil || a.Responses() == b.Responses())
}

// supersede has a candidate's predecessor give way to it. A preview changes nothing about that request.
func (s *Service) supersede(act *identity.Act, c *candidate) error {
	now, err := s.findPredecessor(act, c.predecessor.ID)
	switch {
	case err != nil:
		return err
	case !now.sameAs(c.predecessor):
		return errStale
	case c.request.Preview:
		return nil
	}
	return now.GiveWay(c.request.ID, act.Actor())
}
