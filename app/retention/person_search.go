package retention

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/jsontree"
	"sayso/store"
)

// place is where a person is in one request: as a recipient, in a seat that they no longer have, or in a response or a saved draft of an open link.
type place struct {
	requestSeq   int64
	recipientSeq int64
	formerSeat   *store.Seat
	number       int
	draftSeq     int64
}

// findPerson returns an address as it is stored, and its places.
func (s *Service) findPerson(ctx context.Context, p identity.Principal, given string) (address string, found []place, err error) {
	_, address, ok := wire.ParseAddress(given)
	if !ok {
		return "", nil, fault.New(fault.InvalidRequest, "%q is no email address.", given)
	}
	err = identity.Do(ctx, s.core, p, identity.Inspect, func(act *identity.Act) error {
		hash := s.core.Keyring.EmailHash(address)
		recipients, recipientsErr := act.Tx.RecipientsByEmail(hash)
		for _, r := range recipients {
			found = append(found, place{requestSeq: r.RequestSeq, recipientSeq: r.Seq})
		}
		seats, seatsErr := act.Tx.SeatsByEmail(hash)
		for _, seat := range seats {
			if seat.RecipientSeq == 0 {
				found = append(found, place{requestSeq: seat.RequestSeq, formerSeat: &seat})
			}
		}
		return errors.Join(recipientsErr, seatsErr)
	})
	if err != nil {
		return "", nil, err
	}
	// The whole address: kim@example.com is neither joakim@example.com nor kim@example.com.au.
	// Other scripts may put it in a sentence with no spaces.
	whole := regexp.MustCompile(`(?i)(^|[^\p{Latin}\d._%+-])` + regexp.QuoteMeta(address) + `\.*($|[^\p{Latin}\d._-])`)
	// Drafts first, so that one which is sent meanwhile is found as a response.
	drafts, draftsErr := s.findInOpenDrafts(ctx, whole)
	responses, responsesErr := s.findInOpenResponses(ctx, address, whole)
	return address, slices.Concat(found, responses, drafts), errors.Join(draftsErr, responsesErr)
}

// findInOpenResponses reads them a stretch at a time, as no index can help.
func (s *Service) findInOpenResponses(ctx context.Context, address string, whole *regexp.Regexp) (found []place, err error) {
	for after, more := int64(0), true; more && err == nil; after += batch {
		err = s.core.Read(ctx, func(tx *store.Tx) (err error) {
			var responses []store.Response
			responses, more, err = tx.OpenResponsesWith(address, after, batch)
			for _, r := range responses {
				if slices.ContainsFunc(append(jsontree.Stored(r.Data).Strings(), r.Comment), whole.MatchString) {
					found = append(found, place{requestSeq: r.RequestSeq, number: r.Number})
				}
			}
			return err
		})
	}
	return found, err
}
