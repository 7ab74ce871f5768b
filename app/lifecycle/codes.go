package lifecycle

import (
	"time"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

// CodeLife is how long a mailed code confirms its decision.
const CodeLife = 10 * time.Minute

const (
	lockout = time.Hour
	// lastLockout is the one that is for good.
	lastLockout = 3
)

// AwaitsCode reports whether a code would confirm a held decision now.
func (r *Request) AwaitsCode(c *store.Confirmation) bool {
	return c.ID != "" && r.asOf.Before(c.ExpiresAt) && !r.NeedsSSO() && !r.Outdates(c)
}

// Outdates reports whether a held decision can no longer be taken: its edits are to values
// that have been locked since, or the address that it passes the seat to may no longer have it.
func (r *Request) Outdates(c *store.Confirmation) bool {
	if c.DelegateEmail != "" {
		seat := approval.SeatID(r.Approval.seatOf(c.RecipientSeq).Seq)
		return r.Approval.WhyNotDelegate(KeyPolicy(r.Key), seat, c.DelegateEmail) != ""
	}
	return c.Changes != "" && r.Outcome().LocksValues
}

// DescribeHeld returns a held decision as its sender sees it.
func DescribeHeld(held *store.Held) *wire.Sent {
	return &wire.Sent{
		SubmittedAt: held.ExpiresAt.Add(-CodeLife), Decision: wire.Decision(held.Decision), ChangesRequested: held.ChangesRequested,
		DelegateTo: held.DelegateEmail, Comment: held.Comment, Data: wire.Stored(held.Data),
	}
}

// LockedForGood reports whether a recipient gets no more tries.
func LockedForGood(c *store.Confirmation) bool { return c.Lockouts >= lastLockout }

// LockedUntil returns when a lock-out lifts, or the zero time if there is none. One for good lasts as long as the request.
func (r *Request) LockedUntil(c *store.Confirmation) time.Time {
	switch {
	case LockedForGood(c):
		return r.ExpiresAt
	case r.Now.Before(c.LockedUntil):
		return c.LockedUntil
	}
	return time.Time{}
}

// LockedOut returns the seqs of an approval's recipients whose lock-out is in force.
func (r *Request) LockedOut() (recipients []int64, err error) {
	for _, seat := range r.Approval.SeatRows {
		if seat.Lockouts == 0 {
			continue
		}
		c, err := r.tx.Confirmation(seat.RecipientSeq)
		if err != nil {
			return nil, err
		}
		if !r.LockedUntil(&c).IsZero() {
			recipients = append(recipients, seat.RecipientSeq)
		}
	}
	return recipients, nil
}

// LockOut ends a recipient's code after too many wrong tries. The last lock-out may leave too few to approve.
func (r *Request) LockOut(c *store.Confirmation) error {
	c.ID, c.Tries, c.LockedUntil = "", 0, r.Now.Add(lockout)
	c.Lockouts++
	if err := r.tx.SetConfirmation(c); err != nil {
		return err
	}
	r.Approval.seatOf(c.RecipientSeq).Lockouts = c.Lockouts
	r.Approval.readSeats()
	return r.Settle(identity.System)
}
