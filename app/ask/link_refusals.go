package ask

import (
	"cmp"
	"strings"
	"time"

	"sayso/app/approval"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// Why an approver's link takes no decision, although the approval is open.
var (
	ErrNotYet     = fault.New(fault.Conflict, "It is not this link's turn yet. Its holder is mailed when that comes.")
	ErrPassedOver = fault.New(fault.Decided, "Others have approved this link's stage, so its decision is no longer needed.")
)

// RetiredError is for a link that once worked. It tells nothing of the request, since the link may have been replaced for having leaked.
type RetiredError struct {
	Why lifecycle.Retirement
	// Locale is its recipient's language, or "".
	Locale string
	// Delegation is what its holder sent, where that passed the seat on. Once it is no longer recent, it says only when.
	Delegation *wire.Sent
	// Returned says that the seat has come back to them, with a new link.
	Returned bool

	// delegateTo and comment are the Delegation's, however long ago it was.
	delegateTo, comment string
}

// Recorded reports whether the Delegation went to an address, and has a comment that was typed for it. Edits may follow that on lines of their own.
func (e *RetiredError) Recorded(address, comment string) bool {
	hasComment := comment == "" || strings.HasPrefix(e.comment+"\n", comment+"\n")
	return address != "" && address == e.delegateTo && hasComment
}

func (e *RetiredError) Error() string { return e.Unwrap().Error() }

// Unwrap returns what a program is told.
func (e *RetiredError) Unwrap() error {
	switch e.Why {
	case lifecycle.LinkRemoved:
		return fault.New(fault.NotFound, "This link no longer works: its recipient was removed from the request.")
	case lifecycle.LinkReassigned:
		return fault.New(fault.NotFound, "This link no longer works: an admin has given its seat to someone else.")
	case lifecycle.LinkDelegated:
		return fault.New(fault.AlreadyAnswered, "This link has passed its seat on, and takes nothing more.")
	default:
		return fault.New(fault.NotFound, "This link no longer works: it was replaced by a new one.")
	}
}

// whyUnknown returns the error for a link that leads to no request.
func whyUnknown(tx *store.Tx, hash []byte, now time.Time) error {
	retired, err := tx.RetiredLink(hash)
	if err != nil {
		return cmp.Or[error](store.IgnoreMissing(err), errNoLink)
	}
	r, requestErr := tx.Request(retired.RequestSeq)
	content, contentErr := tx.Content(retired.RequestSeq)
	if err := cmp.Or(requestErr, contentErr); err != nil || r.Gone(now) {
		return cmp.Or[error](err, errNoLink)
	}
	why := &RetiredError{Why: lifecycle.Retirement(retired.Reason), Locale: cmp.Or(retired.Locale, content.Locale)}
	if retired.SeatSeq == 0 {
		return why
	}
	return cmp.Or[error](why.addDelegation(tx, retired, now), why)
}

func (e *RetiredError) addDelegation(tx *store.Tx, retired store.RetiredLink, now time.Time) error {
	seats, err := tx.Seats(retired.RequestSeq)
	if err != nil {
		return err
	}
	a := lifecycle.ApprovalOfSeats(seats)
	seat := a.Row(approval.SeatID(retired.SeatSeq))
	named := a.PassedTo(seat)
	delegate := a.AfterAbsences(named)
	e.Delegation = &wire.Sent{SubmittedAt: seat.LeftAt, Decision: wire.DecisionDelegated}
	e.Returned = wire.Vacancy(named.Vacancy) == wire.SeatUndelivered
	e.delegateTo, e.comment = named.Email, seat.Comment
	if now.Sub(seat.LeftAt) < showAnswerFor {
		e.Delegation.DelegateTo, e.Delegation.Comment = delegate.Email, e.comment
	}
	e.Delegation.EmailStatus, err = invitationStatus(tx, delegate)
	return err
}

// refusal says why a link takes no answer, or returns nil.
func refusal(r *lifecycle.Request, p *store.Recipient) error {
	switch status := r.Status(); {
	case p != nil && p.Responded:
		return fault.New(fault.AlreadyAnswered, "This link has been answered, and takes no second answer.")
	case status == wire.StatusExpired:
		return fault.New(fault.Expired, "This link has expired.")
	case status == wire.StatusClosed:
		return whyClosed(r)
	case status == wire.StatusComplete && r.Approval != nil:
		return fault.New(fault.Decided, "This approval has been decided by others, and was %s.", verdictOf(r))
	case status == wire.StatusComplete:
		return fault.New(fault.Full, "This request has all the answers that it needs.")
	case p != nil && r.IsPassedOver(p):
		return ErrPassedOver
	case p != nil && !r.Preview && r.Bars(p) != "":
		return &identity.Refusal{
			KeySeq: r.KeySeq, RequestID: r.ID, Breaches: []identity.Breach{{Rule: r.Bars(p), Address: p.Email}},
			Fault: fault.New(fault.Forbidden, "The operator's rules no longer allow a response through this link. Ask whoever sent it for a new request."),
		}
	case p != nil && r.IsUpcoming(p):
		return ErrNotYet
	}
	return nil
}

func whyClosed(r *lifecycle.Request) error {
	restored, err := r.ClosedAsRestored()
	switch {
	case err != nil:
		return err
	case r.Superseded:
		return fault.New(fault.Closed, "This request has been closed, since a revision has taken its place. Where this link leads on to that, the header Link has the address.")
	case restored:
		return fault.New(fault.Closed, "This approval was closed when Sayso was restored from a backup. A decision that was made before then may have been lost.")
	}
	return fault.New(fault.Closed, "This request has been closed.")
}
