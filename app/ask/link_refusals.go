package ask

import (
	"cmp"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// RetiredError is for a link that once worked. It tells nothing of the request, since the link may have been replaced for having leaked.
type RetiredError struct {
	Why lifecycle.Retirement
	// Locale is its recipient's language, or "".
	Locale string
}

func (e *RetiredError) Error() string { return e.Unwrap().Error() }

// Unwrap returns what a program is told.
func (e *RetiredError) Unwrap() error {
	if e.Why == lifecycle.LinkRemoved {
		return fault.New(fault.NotFound, "This link no longer works: its recipient was removed from the request.")
	}
	return fault.New(fault.NotFound, "This link no longer works: it was replaced by a new one.")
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
	return &RetiredError{Why: lifecycle.Retirement(retired.Reason), Locale: cmp.Or(retired.Locale, content.Locale)}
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
	case p != nil && !r.Preview && r.Bars(p) != "":
		return &identity.Refusal{
			KeySeq: r.KeySeq, RequestID: r.ID, Breaches: []identity.Breach{{Rule: r.Bars(p), Address: p.Email}},
			Fault: fault.New(fault.Forbidden, "The operator's rules no longer allow a response through this link. Ask whoever sent it for a new request."),
		}
	}
	return nil
}

func whyClosed(r *lifecycle.Request) error {
	restored, err := r.ClosedAsRestored()
	switch {
	case err != nil:
		return err
	case restored:
		return fault.New(fault.Closed, "This approval was closed when Sayso was restored from a backup. A decision that was made before then may have been lost.")
	}
	return fault.New(fault.Closed, "This request has been closed.")
}
