package lifecycle

import (
	"context"
	"slices"
	"time"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/store"
)

// errEndUnknown does not wrap store.ErrUnavailable, on which readers go by the clock: with the disk
// full no answer can be written either, but whoever holds the lock may be writing one that came in time.
var errEndUnknown = &fault.Error{
	Code: fault.Unavailable, RetryAfter: 5 * time.Second,
	Detail: "A request's time is up, and Sayso cannot tell how it ended while its storage is busy or away. Try again shortly.",
}

// expiriesAtOnce is how many one write records.
const expiriesAtOnce = 200

// RecordExpiry writes down that an overdue request has expired, before anyone is told. Going by the clock alone, a reader could
// report it expired while an answer that was just in time is on its way. Those go first, and may end it otherwise.
func RecordExpiry(ctx context.Context, c *core.Core, overdue *store.Request) error {
	return recordExpiries(ctx, c, overdue, func(tx *store.Tx, _ int) ([]store.Request, error) {
		row, err := tx.Request(overdue.Seq)
		if err != nil || !row.Overdue(c.Now()) {
			return nil, store.IgnoreMissing(err)
		}
		return []store.Request{row}, nil
	})
}

// RecordExpiries is RecordExpiry for all that are overdue when it is called. One that falls due later has not had its moment.
func RecordExpiries(ctx context.Context, c *core.Core) error {
	return recordExpiriesIfAny(ctx, c, func(store.Request) bool { return true })
}

// RecordExpiriesOf is RecordExpiries for a caller who reports on some keys' requests, and need not wait for those of others.
func RecordExpiriesOf(ctx context.Context, c *core.Core, keys store.KeyScope) error {
	return recordExpiriesIfAny(ctx, c, func(r store.Request) bool { return keys.Has(r.KeySeq) })
}

func recordExpiriesIfAny(ctx context.Context, c *core.Core, matters func(store.Request) bool) error {
	began := c.Now()
	overdue := func(tx *store.Tx, limit int) ([]store.Request, error) {
		if now := c.Now(); now.Before(began) { // the clock has been put back
			return tx.OverdueRequests(now, limit)
		}
		return tx.OverdueRequests(began, limit)
	}
	due, err := overdueRequests(overdue).read(ctx, c, expiriesAtOnce)
	if err != nil || len(due) < expiriesAtOnce && !slices.ContainsFunc(due, matters) {
		return err
	}
	return recordExpiries(ctx, c, &due[0], overdue)
}

// overdueRequests returns some of the requests whose expiry is to be recorded, and is not yet.
type overdueRequests func(tx *store.Tx, limit int) ([]store.Request, error)

func (overdue overdueRequests) read(ctx context.Context, c *core.Core, limit int) (due []store.Request, err error) {
	err = c.Read(ctx, func(tx *store.Tx) (err error) {
		due, err = overdue(tx, limit)
		return err
	})
	return due, err
}

// recordExpiries gives other processes one moment for all the requests, of which it is given the first.
func recordExpiries(ctx context.Context, c *core.Core, first *store.Request, overdue overdueRequests) error {
	err := letServerGoFirst(ctx, c, first.Seq, overdue)
	if err == nil {
		err = expireAll(ctx, c, overdue)
	}
	if store.OthersMayWrite(err) {
		return errEndUnknown
	}
	return err
}

func expireAll(ctx context.Context, c *core.Core, overdue overdueRequests) error {
	for {
		due, err := overdue.read(ctx, c, 1)
		if err != nil || len(due) == 0 {
			return err
		}
		if err := c.AwaitArrivals(ctx, due[0].Seq, due[0].ExpiresAt); err != nil {
			return err
		}
		// Of the others, one with an answer under way stays open, until it is the first in a later round.
		err = c.Write(ctx, func(tx *store.Tx) error {
			due, err := overdue(tx, expiriesAtOnce)
			for i := 0; err == nil && i < len(due); i++ {
				err = expire(c, tx, due[i])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// letServerGoFirst gives other processes that serve the links a moment to end some requests, since only they know of the
// answers that are on their way. The moment begins when nothing holds up their writes, and so goes by the real clock.
func letServerGoFirst(ctx context.Context, c *core.Core, firstSeq int64, overdue overdueRequests) error {
	if c.AnotherServes == nil {
		return nil
	}
	serves, err := c.AnotherServes(ctx)
	if err != nil || !serves {
		return err
	}
	changed, stop := c.DB.Watch(store.RequestTopic(firstSeq))
	defer stop()
	var open []store.Request
	err = c.Write(ctx, func(tx *store.Tx) (err error) { // which waits for the lock
		open, err = overdue(tx, 1)
		return err
	})
	for over := time.After(c.Moment); err == nil && len(open) > 0; {
		select {
		case <-changed:
			open, err = overdue.read(ctx, c, 1)
		case <-over:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return err
}

func expire(c *core.Core, tx *store.Tx, row store.Request) error {
	now := c.Now()
	r, err := load(c, tx, row, now, earliestUnderWay(c, row.Seq, now))
	if err != nil {
		return err
	}
	return r.Settle(identity.System)
}
