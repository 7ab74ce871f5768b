package lifecycle

import (
	"sayso/app/wire"
	"sayso/store"
)

// GiveWay makes another request this one's successor, and closes this one if it is open.
func (r *Request) GiveWay(successorID, actor string) error {
	closed, err := r.Close(actor)
	if err != nil {
		return err
	}
	r.RevisedBy, r.Superseded = successorID, closed
	return r.tx.SetSuccessor(&r.Request)
}

// LeadsTo reports whether whoever holds a link may be given its follower's in a later request. Both recipients are nil on open links.
func (r *Request) LeadsTo(p *store.Recipient, next *Request, follower *store.Recipient) bool {
	switch {
	case !r.CreatedAt.After(r.Key.LeakedAt): // whoever had the key may have its links, and a rotation replaces only those that are open
		return false
	case follower == nil:
		return next.LinkCounter == 0
	case follower.LinkCounter != 0: // it may have been replaced because the old link had leaked
		return false
	case !next.HidesLink(follower):
		return true
	}
	// The caller must not come by a hidden link through one that it holds. It may hold one that the key's policy hid
	// only later, so that kind leads only to another which needs more than the link.
	return r.HidesLink(p) && (r.Verification(p) == wire.VerifyNone || next.Verification(follower) != wire.VerifyNone)
}
