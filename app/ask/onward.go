package ask

import (
	"errors"

	"sayso/app/lifecycle"
	"sayso/store"
)

// Onward says that the holder of a link is asked again, in a revision of its request.
type Onward struct {
	// Token is that of their link there. It is empty where this link must not give that one away.
	Token string
}

// readRevisions completes the link of a request that follows another, or that another follows.
func (s *Service) readRevisions(tx *store.Tx, l *Link, r *lifecycle.Request) (err error) {
	if r.RevisedBy != "" {
		l.Onward, err = s.onward(tx, r, l.Recipient)
	}
	if err != nil || r.Revises == "" || l.Recipient == nil {
		return err
	}
	carryover, err := tx.Carryover(l.Recipient.Seq)
	switch {
	case err != nil:
	case r.Approval == nil:
		l.Correction = newCorrection(carryover, l.Content)
	case l.Refusal == nil:
		l.History, err = historyOf(tx, r, l.Recipient, carryover)
	}
	return err
}

// onward follows a link's holder to the newest revision. It returns nil if they are not asked there.
func (s *Service) onward(tx *store.Tx, r *lifecycle.Request, p *store.Recipient) (*Onward, error) {
	mayLead := true
	for hops := 0; r.RevisedBy != "" && hops < longestChain; hops++ { // past that, the next link leads on
		next, follower, err := s.follow(tx, r, p)
		if err != nil {
			return nil, store.IgnoreMissing(err)
		}
		mayLead = mayLead && r.LeadsTo(p, next, follower)
		r, p = next, follower
	}
	if !mayLead {
		return &Onward{}, nil
	}
	return &Onward{Token: s.tokenOf(&Link{Request: r.Request, Recipient: p})}, nil
}

// follow returns the next request that a recipient is in, or an open link's successor if that has one too. Otherwise its error is store.ErrNotFound.
func (s *Service) follow(tx *store.Tx, r *lifecycle.Request, p *store.Recipient) (next *lifecycle.Request, follower *store.Recipient, err error) {
	var row store.Request
	if p == nil {
		row, err = tx.RequestByID(r.RevisedBy)
	} else {
		person, personErr := tx.Follower(p.Seq)
		row, err = tx.Request(person.RequestSeq)
		follower, err = &person, errors.Join(personErr, err)
	}
	if err != nil {
		return nil, nil, err
	}
	if row.Gone(r.Now) || row.Open != r.Open {
		return nil, nil, store.ErrNotFound
	}
	next, err = lifecycle.Load(s.core, tx, row)
	return next, follower, err
}
