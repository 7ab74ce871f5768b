// Package lifecycle is how a request stands and how it ends. Every operation that changes a
// request loads it here, makes its change, and has Settle work out what follows, all in one transaction.
package lifecycle

import (
	"time"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

// Request is a stored request in one transaction, with its key's policy applied as that is now.
type Request struct {
	store.Request
	Key      store.Key
	Approval *Approval // nil on a form
	// Now is the time that its changes are recorded with.
	Now time.Time
	// Obstacle says why Settle has just closed it, where nobody asked for that.
	Obstacle string
	// Deputies are those whom Settle has just asked in the place of someone who is away.
	Deputies []store.Recipient

	core *core.Core
	tx   *store.Tx
	// asOf is the time that its deadline and its codes' are held against. It is behind Now while an earlier submission is under way.
	asOf time.Time
	// awaitsNodes says that its time has run out, and that it stays open only for an answer which another node may have.
	awaitsNodes bool
	// tightened says that the key's policy has changed something which is not saved yet.
	tightened  bool
	withdrawn  bool
	searchesOn bool
}

// Load completes a request's row. It writes nothing, so it serves reads too.
func Load(c *core.Core, tx *store.Tx, row store.Request) (*Request, error) {
	now := c.Now()
	asOf := earliestUnderWay(c, row.Seq, now)
	if !row.Overdue(asOf) {
		return load(c, tx, row, now, asOf)
	}
	// Another node may have an answer that came in time, so only RecordExpiry, which waits for that, ends the request.
	others, err := c.HasOtherNodes(tx)
	if err != nil {
		return nil, err
	}
	if !others {
		return load(c, tx, row, now, asOf)
	}
	r, err := load(c, tx, row, now, row.ExpiresAt.Add(-time.Millisecond))
	if err != nil {
		return nil, err
	}
	r.awaitsNodes = true
	return r, nil
}

// earliestUnderWay returns when the first of this process's submissions to a request arrived, or else now.
func earliestUnderWay(c *core.Core, seq int64, now time.Time) time.Time {
	if first := c.EarliestArrival(seq); first != nil && first.At.Before(now) {
		return first.At
	}
	return now
}

// LoadFor is Load for the write of a submission, which counts by when it arrived.
func LoadFor(c *core.Core, tx *store.Tx, row store.Request, arrival *core.Arrival) (*Request, error) {
	if !arrival.At.Before(row.ExpiresAt) { // it lends its time to none that came earlier
		return load(c, tx, row, arrival.At, arrival.At)
	}
	return load(c, tx, row, arrival.Stamp(), arrival.At)
}

func load(c *core.Core, tx *store.Tx, row store.Request, now, asOf time.Time) (*Request, error) {
	tx.ReadAhead(&row, IsApproval(&row))
	key, err := tx.Key(row.KeySeq)
	if err != nil {
		return nil, err
	}
	r := &Request{Request: row, Key: key, Now: now, asOf: asOf, core: c, tx: tx}
	if IsApproval(&row) {
		if err := r.loadApproval(); err != nil {
			return nil, err
		}
	}
	if r.Ended == "" && !r.Preview {
		return r, r.tighten()
	}
	return r, nil
}

// Insert stores a new request of the principal's key. An approval goes on to BeginApproval.
func Insert(c *core.Core, act *identity.Act, row store.Request, content store.Content, hashes store.RequestHashes) (*Request, error) {
	r := &Request{Request: row, Key: act.Key, Now: act.Now, asOf: act.Now, core: c, tx: act.Tx}
	if err := r.tx.InsertRequest(&r.Request, hashes); err != nil {
		return nil, err
	}
	return r, r.tx.InsertContent(r.Seq, content)
}

// LoadBySeq is Load for a caller that has no row yet.
func LoadBySeq(c *core.Core, tx *store.Tx, seq int64) (*Request, error) {
	row, err := tx.Request(seq)
	if err != nil {
		return nil, err
	}
	return Load(c, tx, row)
}

// Find loads a request that a principal may see.
func Find(c *core.Core, act *identity.Act, id string) (*Request, error) {
	row, err := act.Request(id)
	if err != nil {
		return nil, err
	}
	return Load(c, act.Tx, row)
}

// FindOpen is Find for an operation that needs the request not to have ended.
func FindOpen(c *core.Core, act *identity.Act, id string) (*Request, error) {
	r, err := Find(c, act, id)
	switch {
	case err != nil:
		return nil, err
	case r.Overdue(r.Now): // an answer that came in time may still end it otherwise than as expired
		return nil, fault.New(fault.Conflict, "The request's time has run out, so it cannot be changed. Its status says how it ended.")
	case r.Status().Final():
		return nil, fault.New(fault.Conflict, "The request has ended (%s), so it cannot be changed. Create a new one, with revises to start from this one.", r.Status())
	}
	return r, nil
}

// LoadSettled is Load for a write that reports the request's status and changes nothing else. It records an expiry that is due.
func LoadSettled(c *core.Core, tx *store.Tx, row store.Request) (*Request, error) {
	r, err := Load(c, tx, row)
	if err != nil || !r.Overdue(r.asOf) {
		return r, err
	}
	return r, r.Settle(identity.System)
}

// IsApproval reports whether a request asks for a decision.
func IsApproval(r *store.Request) bool { return wire.Mode(r.Mode) == wire.ModeApproval }

// StatusOf returns a row's status. It goes by the clock where an expiry is not recorded yet.
func StatusOf(r *store.Request, now time.Time) wire.RequestStatus {
	switch {
	case r.Ended != "":
		return wire.RequestStatus(r.Ended)
	case r.Overdue(now):
		return wire.StatusExpired
	case r.Responses() > 0:
		return wire.StatusPartial
	}
	return wire.StatusPending
}

// VerdictAt returns the verdict that goes with a status which the request has, or once had. A form has none.
func VerdictAt(r *store.Request, status wire.RequestStatus) wire.Verdict {
	switch {
	case !IsApproval(r):
		return ""
	case !status.Final():
		return wire.VerdictPending
	case r.Ended == "":
		return wire.VerdictExpired
	}
	return wire.Verdict(r.Verdict)
}

// Status is StatusOf, but also knows of an end that the key's policy brings and that is not recorded yet.
func (r *Request) Status() wire.RequestStatus {
	if r.Ended == "" && !r.Preview {
		if end := r.ending(); end.status != "" {
			return end.status
		}
	}
	return StatusOf(&r.Request, r.asOf)
}

// Fixed reports whether what the request says can no longer change.
func (r *Request) Fixed() bool {
	return r.Responses() > 0 || r.Approval != nil && r.Approval.Fixed()
}

// ExpireAt sets when a request runs out, and with that when it is deleted at the latest.
func ExpireAt(r *store.Request, at time.Time) { r.ExpiresAt, r.DeleteAt = at, at.Add(r.Retention) }
