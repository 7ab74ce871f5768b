package person

import (
	"context"
	"errors"
	"time"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

const (
	// mostWaiting is how many requests an inbox lists. The others move up as those are answered.
	mostWaiting = 100
	// mostLookedAt bounds the work where many are open but wait for others, as in a later stage.
	mostLookedAt = 2000
)

// Item is a request as one of its people finds it in a list.
type Item struct {
	Title, Requester string
	IsApproval       bool
	// Token is that of their link. It is empty once they have passed their seat on.
	Token string
	// Zone is theirs, if the request knows it.
	Zone string
}

// Waiting is a request that a person can answer now.
type Waiting struct {
	Item
	Deadline time.Time
	// OnBehalfOf is the address of whoever passed it on to them, or "".
	OnBehalfOf string
}

// Dealt is a request that a person has responded to, or passed on.
type Dealt struct {
	Item
	At               time.Time
	Decision         wire.Decision
	ChangesRequested bool
	PassedTo         string
	// Verdict is empty for a form, and for an approval whose outcome a restore has lost.
	Verdict wire.Verdict
}

// Inbox is a person's own list.
type Inbox struct {
	// Waiting has the soonest to expire first. MoreWaiting says that further ones may follow.
	Waiting     []Waiting
	MoreWaiting bool
	// Absence is nil unless they have named a deputy.
	Absence *Absence
}

// Inbox returns what waits for a person.
func (s *Service) Inbox(ctx context.Context, cookie string) (in Inbox, err error) {
	err = identity.AsPerson(ctx, s.core, s.core.Read, cookie, func(tx *store.Tx, p *identity.Person) error {
		waiting, more, waitingErr := s.waiting(tx, p, mostWaiting)
		absence, absenceErr := s.absenceOf(tx, p)
		in.Waiting, in.MoreWaiting, in.Absence = waiting, more, absence
		return errors.Join(waitingErr, absenceErr)
	})
	return in, err
}

// Next returns the first request that waits for a person, or nil.
func (s *Service) Next(ctx context.Context, cookie string) (next *Waiting, err error) {
	err = identity.AsPerson(ctx, s.core, s.core.Read, cookie, func(tx *store.Tx, p *identity.Person) error {
		waiting, _, err := s.waiting(tx, p, 1)
		if len(waiting) > 0 {
			next = &waiting[0]
		}
		return err
	})
	return next, err
}

func (s *Service) waiting(tx *store.Tx, person *identity.Person, limit int) (list []Waiting, more bool, err error) {
	open, err := tx.Unanswered(s.core.Keyring.EmailHash(person.Address()), s.core.Now(), mostLookedAt)
	if err != nil {
		return nil, false, err
	}
	for _, place := range open {
		r, requestErr := lifecycle.LoadBySeq(s.core, tx, place.RequestSeq)
		p, recipientErr := tx.Recipient(place.RecipientSeq)
		switch err := errors.Join(requestErr, recipientErr); {
		case err != nil:
			return nil, false, err
		case !r.Awaits(&p):
			continue
		case len(list) == limit:
			return list, true, nil
		}
		entry := Waiting{Deadline: r.ExpiresAt}
		if r.Approval != nil {
			entry.OnBehalfOf = r.Approval.OnBehalfOf(r.Approval.RowOf(&p))
		}
		entry.Item, err = s.item(tx, r, &p)
		if err != nil {
			return nil, false, err
		}
		list = append(list, entry)
	}
	return list, len(open) == mostLookedAt, nil
}

// item takes nil for a recipient who has passed their seat on.
func (s *Service) item(tx *store.Tx, r *lifecycle.Request, p *store.Recipient) (Item, error) {
	heading, err := tx.Heading(r.Seq)
	item := Item{Title: heading.Title, Requester: heading.Requester, IsApproval: r.Approval != nil}
	if p != nil {
		item.Token, item.Zone = s.core.Keyring.LinkToken(p.ID, p.LinkCounter), p.TimeZone
	}
	return item, err
}
