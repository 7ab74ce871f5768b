package retention

import (
	"context"
	"errors"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/jsontree"
	"sayso/store"
)

// Found is what is held about an address. It discloses nothing that anyone entered.
type Found struct {
	Email        string
	Places       []Place
	AuditEntries int
	// Mentions are neither exported nor erased.
	Mentions []wire.Mention

	feedback []store.Feedback
	reports  []store.Report
	signIns  []store.SignIn
	absences []store.Absence
}

// Feedback returns how many of agents' messages to the operator have the address.
func (f Found) Feedback() int { return len(f.feedback) }

// Empty reports whether there is nothing to erase.
func (f Found) Empty() bool {
	return len(f.Places)+f.AuditEntries+f.Feedback()+f.Reports()+f.SignIns()+f.Absences() == 0
}

// Place is where a person is in one request.
type Place struct {
	RequestID, Title string
	Kind             PlaceKind
	// ID is that of the recipient, the response or the draft.
	ID string

	requestSeq   int64
	recipientSeq int64
	formerSeat   *store.Seat
	commenter    string // the address on earlier comments
	number       int
	draftSeq     int64
}

// PlaceKind is in what way a person is in a request.
type PlaceKind string

// The kinds of place. Responses and drafts are those of open links: a recipient's own go with the recipient.
const (
	PlaceRecipient  PlaceKind = "recipient"
	PlaceFormerSeat PlaceKind = "former approver"
	// PlaceEarlierComment is a revised approval that shows what they said of a request before it.
	PlaceEarlierComment PlaceKind = "earlier comment"
	PlaceResponse       PlaceKind = "response"
	PlaceDraft          PlaceKind = "saved draft"
)

// check returns store.ErrNotFound for a place that has gone since it was found, and for a draft that has been sent or become someone else's.
func (s *Service) check(tx *store.Tx, at Place, email string) error {
	r, err := tx.Request(at.requestSeq)
	switch {
	case err != nil:
		return err
	case r.ID != at.RequestID:
		return store.ErrNotFound
	case at.Kind == PlaceResponse:
		_, err := tx.Response(r.Seq, at.number)
		return err
	case at.Kind != PlaceDraft:
		return nil
	}
	draft, draftErr := tx.Draft(at.draftSeq)
	values, valuesErr := valuesOfDraft(tx, at.draftSeq)
	content, contentErr := tx.Content(r.Seq)
	if err := errors.Join(draftErr, valuesErr, contentErr); err != nil {
		return err
	}
	asked, err := s.addressesAskedBy(content)
	if err != nil {
		return err
	}
	if draft.ID != at.ID || newAddress(email).doubtAbout(values, asked) != "" {
		return store.ErrNotFound
	}
	return nil
}

// FindPerson returns what is a person's, and what only mentions them.
func (s *Service) FindPerson(ctx context.Context, p identity.Principal, given string) (Found, error) {
	_, email, ok := wire.ParseAddress(given)
	if !ok {
		return Found{}, fault.New(fault.InvalidRequest, "%q is no email address.", given)
	}
	f := &search{Service: s, principal: p, address: newAddress(email), requests: map[int64]requestFacts{}, found: Found{Email: email}}
	// Drafts before responses, so that one which is sent meanwhile is found as a response.
	for _, step := range []func(context.Context) error{f.searchByHash, f.searchOpenDrafts, f.searchOpenResponses, f.searchFeedback, f.searchReports, f.searchSignInsAndAbsences} {
		if err := step(ctx); err != nil {
			return Found{}, err
		}
	}
	return f.found, nil
}

// search is one for a person, under way. It takes many short reads.
type search struct {
	*Service
	principal identity.Principal
	address   address
	requests  map[int64]requestFacts
	found     Found
}

// requestFacts is what a search needs of a request in which it has found something.
type requestFacts struct {
	id, title string
	asked     addressesAsked
	// erased is for one whose rows are on their way out. One that is only past its time may be held for long.
	erased bool
}

func (f *search) read(ctx context.Context, look func(*identity.Act) error) error {
	return identity.Do(ctx, f.core, f.principal, identity.PeopleSearch, look)
}

func (f *search) request(act *identity.Act, seq int64) (requestFacts, error) {
	if facts, known := f.requests[seq]; known {
		return facts, nil
	}
	r, requestErr := act.Tx.Request(seq)
	content, contentErr := act.Tx.Content(seq)
	if err := errors.Join(requestErr, contentErr); err != nil {
		return requestFacts{}, err
	}
	facts := requestFacts{id: r.ID, title: content.Title, erased: isErased(&r)}
	if r.Open {
		var err error
		facts.asked, err = f.addressesAskedBy(content)
		if err != nil {
			return requestFacts{}, err
		}
	}
	f.requests[seq] = facts
	return facts, nil
}

// add notes a place as the person's.
func (f *search) add(act *identity.Act, at Place) error {
	r, err := f.request(act, at.requestSeq)
	if err != nil {
		return err
	}
	at.RequestID, at.Title = r.id, r.title
	f.found.Places = append(f.found.Places, at)
	return nil
}

// judge notes an answer that has the address, as the person's or as a mention.
func (f *search) judge(act *identity.Act, at Place, values []string) error {
	r, err := f.request(act, at.requestSeq)
	if err != nil {
		return err
	}
	doubt := f.address.doubtAbout(values, r.asked)
	if doubt == "" {
		return f.add(act, at)
	}
	if !r.erased {
		f.found.Mentions = append(f.found.Mentions, wire.Mention{RequestID: r.id, ID: at.ID, Why: doubt})
	}
	return nil
}

// searchByHash finds where the address is known to be theirs: on recipients, seats, earlier comments and audit entries.
func (f *search) searchByHash(ctx context.Context) error {
	var places []Place
	err := f.read(ctx, func(act *identity.Act) error {
		hash := f.core.Keyring.EmailHash(f.address.text)
		recipients, recipientsErr := act.Tx.RecipientsByEmail(hash)
		for _, r := range recipients {
			places = append(places, Place{Kind: PlaceRecipient, ID: r.ID, requestSeq: r.RequestSeq, recipientSeq: r.Seq})
		}
		seats, seatsErr := act.Tx.SeatsByEmail(hash)
		for _, seat := range seats {
			if seat.RecipientSeq == 0 {
				places = append(places, Place{Kind: PlaceFormerSeat, ID: seat.RecipientID, requestSeq: seat.RequestSeq, formerSeat: &seat})
			}
		}
		comments, commentsErr := placesOfEarlierComments(act.Tx, hash)
		places = append(places, comments...)
		entries, entriesErr := act.Tx.AuditEntriesByEmail(hash)
		f.found.AuditEntries = len(entries)
		return errors.Join(recipientsErr, seatsErr, commentsErr, entriesErr)
	})
	for i := 0; err == nil && i < len(places); i++ {
		err = f.read(ctx, func(act *identity.Act) error { return store.IgnoreMissing(f.add(act, places[i])) })
	}
	return err
}

// searchOpenResponses reads them a stretch at a time, as no index can help.
func (f *search) searchOpenResponses(ctx context.Context) (err error) {
	for after, more := int64(0), true; more && err == nil; after += batch {
		err = f.read(ctx, func(act *identity.Act) (err error) {
			var responses []store.Response
			responses, more, err = act.Tx.OpenResponsesWith(f.address.text, after, batch)
			for i := 0; err == nil && i < len(responses); i++ {
				err = f.judgeResponse(act, responses[i])
			}
			return err
		})
	}
	return err
}

func (f *search) judgeResponse(act *identity.Act, r store.Response) error {
	values := append(jsontree.Stored(r.Data).Strings(), r.Comment)
	if !f.address.mentionedIn(values) {
		return nil
	}
	return f.judge(act, Place{Kind: PlaceResponse, ID: r.ID, requestSeq: r.RequestSeq, number: r.Number}, values)
}

// searchFeedback takes every message with the address. An agent wrote it, so deleting it costs no other person their words.
func (f *search) searchFeedback(ctx context.Context) error {
	return f.read(ctx, func(act *identity.Act) error {
		keys, err := act.Tx.Keys()
		for _, key := range keys {
			messages, err := act.Tx.FeedbackOf(key.Seq)
			if err != nil {
				return err
			}
			for _, m := range messages {
				if f.address.mentionedIn([]string{m.Message, m.Tool}) {
					f.found.feedback = append(f.found.feedback, m)
				}
			}
		}
		return err
	})
}
