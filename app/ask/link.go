package ask

import (
	"context"
	"errors"
	"time"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/render/locale"
	"sayso/store"
)

// showAnswerFor is how long a link shows what was sent. After that, whoever
// finds it in a mailbox or a browser's history learns only when, unless they are signed in as its sender.
const showAnswerFor = 15 * time.Minute

// Link is what a link leads to. Holding one is the credential for responding, which each write checks anew.
type Link struct {
	Request   store.Request
	Content   store.Content
	Recipient *store.Recipient // nil on an open link
	// Response is the recipient's or, on an open link, the one that was sent from the page that FromPage names.
	// Once it is no longer Recent, its data and comment are left out.
	Response *store.Response
	Recent   bool
	Approval *Seat       // nil on a form
	Draft    *SavedDraft // nil unless this is the link of one
	// Where the request revises another: a form's Correction, if they had answered, or an open approval's History. Each may be nil.
	Correction *Correction
	History    *History
	// Onward is nil unless they are asked again in a revision of this request.
	Onward *Onward
	// Person is whom the browser is signed in as. It is nil if nobody, and on an open link.
	Person *identity.Person
	// Refusal says why the link takes no answer, or is nil.
	Refusal error
	Now     time.Time

	bearer
	recorded *store.Response // with nothing left out
	post     *Post           // nil unless Expect returned it
	shared   bool            // it was looked up for an earlier post
}

// bearer is what someone comes with: a link, by its hash, and perhaps the ticket of a page and the cookie of a sign-in.
type bearer struct {
	hash, ticket []byte
	cookie       string
}

// Link looks up a link. It changes nothing that the clock has not, since mail scanners open links too.
func (s *Service) Link(ctx context.Context, token string) (*Link, error) {
	return s.LinkWithSignIn(ctx, token, "")
}

// LinkWithSignIn is Link for a browser that may have signed in to an inbox.
func (s *Service) LinkWithSignIn(ctx context.Context, token, cookie string) (*Link, error) {
	b := bearer{hash: keyring.Hash(token), cookie: cookie}
	l, err := s.readLink(ctx, b)
	if errors.Is(err, errNoLink) {
		return s.readDraftLink(ctx, b)
	}
	return l, err
}

// Reread returns a link as it is now.
func (s *Service) Reread(ctx context.Context, l *Link) (*Link, error) {
	l.post.End() // or recording an expiry would wait for this very call
	if l.Draft != nil {
		return s.readDraftLink(ctx, bearer{hash: l.Draft.hash, ticket: l.ticket, cookie: l.cookie})
	}
	return s.readLink(ctx, l.bearer)
}

// readLink records an expiry before it tells of one.
func (s *Service) readLink(ctx context.Context, b bearer) (*Link, error) {
	l, err := s.readStoredLink(ctx, b)
	if err != nil || !l.Request.Overdue(l.Now) {
		return l, err
	}
	// With the disk full no answer can overtake the expiry either, so what the clock says still holds.
	if err := lifecycle.RecordExpiry(ctx, s.core, &l.Request); err != nil && !errors.Is(err, store.ErrUnavailable) {
		return nil, err
	}
	return s.readStoredLink(ctx, b)
}

func (s *Service) readStoredLink(ctx context.Context, b bearer) (*Link, error) {
	l := &Link{bearer: b}
	err := s.core.Read(ctx, func(tx *store.Tx) error {
		r, p, err := l.Reload(s.core, tx)
		if err != nil {
			return err
		}
		l.Person, err = l.person(s.core, tx, p)
		if err != nil {
			return err
		}
		content, contentErr := tx.Content(r.Seq)
		response, responseErr := ownResponse(tx, &r.Request, p, b.ticket)
		seat, seatErr := seatOf(tx, r, p, l.Person)
		l.Request, l.Recipient, l.Content, l.Response, l.Approval = r.Request, p, content, response, seat
		l.Refusal, l.Now = refusal(r, p), r.Now
		return errors.Join(contentErr, responseErr, seatErr, s.readRevisions(tx, l, r))
	})
	if err == nil {
		err = s.fitCorrection(l)
	}
	if err != nil {
		return nil, err
	}
	l.Recent = l.Response != nil && (l.Now.Sub(l.Response.SubmittedAt) < showAnswerFor || l.IsOwn())
	l.recorded = l.Response
	if l.Response != nil && !l.Recent {
		bare := *l.Response
		bare.Data, bare.Changes, bare.Comment = "", "", ""
		l.Response = &bare
	}
	return l, nil
}

// Reload returns the request and the recipient that the link leads to in a transaction, if it still leads anywhere.
func (l *Link) Reload(c *core.Core, tx *store.Tx) (*lifecycle.Request, *store.Recipient, error) {
	return l.reload(c, tx, nil)
}

// reload goes by a submission's arrival, unless that is nil.
func (l *Link) reload(c *core.Core, tx *store.Tx, arrival *core.Arrival) (*lifecycle.Request, *store.Recipient, error) {
	now := c.Now()
	if arrival != nil {
		now = arrival.At
	}
	row, err := tx.RequestByLink(l.hash)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, nil, whyUnknown(tx, l.hash, now)
	case err != nil:
		return nil, nil, err
	case row.Gone(now):
		return nil, nil, errNoLink
	}
	var r *lifecycle.Request
	if arrival != nil {
		r, err = lifecycle.LoadFor(c, tx, row, arrival)
	} else {
		r, err = lifecycle.Load(c, tx, row)
	}
	if err != nil || row.Open {
		return r, nil, err
	}
	p, err := tx.RecipientByLink(l.hash)
	return r, &p, err
}

// ownResponse returns the response of a link's holder, or nil.
func ownResponse(tx *store.Tx, r *store.Request, p *store.Recipient, ticket []byte) (*store.Response, error) {
	response, err := store.Response{}, store.ErrNotFound
	if p != nil && p.Responded {
		response, err = tx.ResponseByRecipient(p.Seq)
	} else if p == nil && len(ticket) > 0 {
		response, err = tx.ResponseByTicket(r.Seq, ticket)
	}
	if err != nil {
		return nil, store.IgnoreMissing(err)
	}
	return &response, nil
}

// Agreement returns the decision that comes with data: answered, or approved.
func (l *Link) Agreement() wire.Decision {
	if l.Approval != nil {
		return wire.DecisionApproved
	}
	return wire.DecisionAnswered
}

// Form returns the form that a link shows.
func (s *Service) Form(l *Link) (*form.Form, error) { return s.core.Forms.Stored(l.Schema()) }

// Schema returns the schema of the link's form.
func (l *Link) Schema() string { return lifecycle.Schema(l.Content, l.Approval != nil) }

// Prefill returns the starting values for the link's holder.
func (l *Link) Prefill() *jsontree.Value {
	if l.Correction != nil {
		return l.Correction.start
	}
	return lifecycle.Prefill(l.Content, l.ownPrefill())
}

func (l *Link) ownPrefill() string {
	if l.Recipient == nil {
		return ""
	}
	return l.Recipient.Prefill
}

// Env returns what the link's form is drawn and read with, for someone with a language and a time zone.
func (l *Link) Env(words *locale.Locale, zone *time.Location) form.Env {
	env := form.Env{
		Locale: words, Zone: zone, Now: l.Now, Prefill: l.Prefill(), Sections: lifecycle.Sections(l.Content),
		LockPrefill: l.Approval != nil && l.Approval.LocksValues, Verbatim: l.Approval != nil && l.Approval.OfGate,
	}
	if l.Correction != nil {
		return l.Correction.applyTo(env)
	}
	return env
}

// EarlierRevision returns what the link's page showed in a revision that is over, or nil if that is no longer known.
func (s *Service) EarlierRevision(ctx context.Context, l *Link, number int) (earlier *store.Revision, err error) {
	err = s.core.Read(ctx, func(tx *store.Tx) error {
		r, _, err := l.Reload(s.core, tx)
		if err != nil {
			return err
		}
		revision, err := tx.Revision(r.Seq, number)
		if err == nil {
			earlier = &revision
		}
		return store.IgnoreMissing(err)
	})
	return earlier, err
}

var errNoLink = fault.New(fault.NotFound, "This link is unknown. It may be incomplete, or its request may have been deleted.")
