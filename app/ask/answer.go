package ask

import (
	"bytes"
	"context"
	"errors"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// Submission is what a person sends. Only a Form can make its Answer, so that has been validated.
type Submission struct {
	Decision string
	Comment  string
	Answer   *form.Answer // nil where they decline
	// Revision is that of the page that they saw, or 0 if they did not say.
	Revision int
	// Nonce is the same each time that one page is sent, and may be empty.
	Nonce string
}

// ErrUpdated is for an answer to a request that has changed since the person saw it.
var ErrUpdated = fault.New(fault.Updated, "The request was updated after you loaded it. Load it again, check your answer, and send that.")

// Answer records a response. Every door ends here. What l says may be out of
// date by now, so all is checked again in the transaction: of an answer and
// whatever it races, exactly one wins. The same submission again returns the
// first one's response.
func (s *Service) Answer(ctx context.Context, l *Link, sub Submission) (store.Response, error) {
	response, err := s.newResponse(l, sub)
	if err != nil {
		return response, err
	}
	if l.Request.Preview {
		return response, nil
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		r, p, err := s.reload(tx, l)
		if err != nil {
			return err
		}
		if first, err := ownResponse(tx, &r, p, response.Ticket); err != nil {
			return err
		} else if first != nil && response.Ticket != nil && bytes.Equal(first.Ticket, response.Ticket) {
			response = *first
			return nil
		}
		response.SubmittedAt = s.now()
		if refused := refusal(&r, p, response.SubmittedAt); refused != nil {
			return refused
		}
		if r.Revision != l.Request.Revision || sub.Revision != 0 && sub.Revision != r.Revision {
			return ErrUpdated
		}
		return s.record(tx, &r, &response, sub.Answer)
	})
	if err == nil {
		s.log.DebugContext(ctx, "response recorded", "request", l.Request.ID, "response", response.ID)
	}
	return response, err
}

func (s *Service) newResponse(l *Link, sub Submission) (store.Response, error) {
	v := &review{Service: s}
	response := store.Response{
		ID: keyring.NewID("rsp"), RequestSeq: l.Request.Seq, SubmittedAt: l.Now,
		Decision: sub.Decision, Comment: v.text("/comment", sub.Comment, MaxComment),
	}
	if l.Recipient != nil {
		response.RecipientSeq = l.Recipient.Seq
	}
	switch {
	case sub.Decision == wire.DecisionAnswered && sub.Answer != nil:
		response.Data = string(sub.Answer.Data.JSON())
	case sub.Decision != wire.DecisionDeclined:
		v.faults.AddAs(fault.InvalidAnswer, "/decision", `Use "answered" with data, or "declined".`)
	case l.Recipient == nil:
		v.faults.AddAs(fault.InvalidAnswer, "/decision", "An open link cannot be declined: just leave it unanswered.")
	}
	if sub.Nonce != "" {
		response.Ticket = keyring.Hash(sub.Nonce + "\x00" + response.Decision + "\x00" + response.Data + "\x00" + response.Comment)[:16]
	}
	return response, v.faults.Err()
}

// reload returns a link's request and recipient as they are now, if it is still their link.
func (s *Service) reload(tx *store.Tx, l *Link) (r store.Request, p *store.Recipient, err error) {
	if r, err = tx.Request(l.Request.Seq); err == nil && l.Recipient != nil {
		p = &store.Recipient{}
		*p, err = tx.Recipient(l.Recipient.Seq)
	}
	if errors.Is(err, store.ErrNotFound) || err == nil && (gone(&r, s.now()) || r.LinkCounter != l.Request.LinkCounter || p != nil && p.LinkCounter != l.Recipient.LinkCounter) {
		return r, p, errNoLink
	}
	return r, p, err
}

// record stores a response that has passed every check, and settles its request.
func (s *Service) record(tx *store.Tx, r *store.Request, response *store.Response, answer *form.Answer) error {
	if response.Decision == wire.DecisionDeclined {
		r.Declined++
	} else {
		r.Answered++
	}
	response.Number = r.Responses()
	if err := tx.InsertResponse(response); err != nil {
		return err
	}
	if err := attach(tx, response, answer); err != nil {
		return err
	}
	if r.Responses() == r.Asked {
		return s.end(tx, r, wire.StatusComplete, response.SubmittedAt, response)
	}
	if err := tx.UpdateCounts(r); err != nil {
		return err
	}
	return s.announce(tx, r, response.SubmittedAt, response, wire.EventSubmitted)
}

// CheckData validates an answer that came as JSON.
func (s *Service) CheckData(ctx context.Context, l *Link, env form.Env, data wire.JSON) (*form.Answer, error) {
	var faults fault.List
	f, err := s.Form(l)
	if err != nil {
		return nil, err
	}
	if len(data) == 0 {
		faults.AddAs(fault.InvalidAnswer, "", `Send the answer as {"data":…}.`)
		return nil, faults.Err()
	}
	value, malformed := jsontree.Parse(data)
	if malformed != nil {
		faults.AddAs(fault.InvalidAnswer, malformed.Pointer, "%s", malformed.Detail)
		return nil, faults.Err()
	}
	if env.Uploads, err = s.Uploads(ctx, l, value.Strings()); err != nil {
		return nil, err
	}
	answer, flaws := f.Check(env, value)
	for _, flaw := range flaws {
		if flaw.Known != nil { // first, so that theirs is the code
			addFormFault(&faults, fault.InvalidAnswer, "", flaw)
		}
	}
	for _, flaw := range flaws {
		addFormFault(&faults, fault.InvalidAnswer, "", flaw)
	}
	return answer, faults.Err()
}
