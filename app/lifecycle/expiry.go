package lifecycle

import (
	"context"
	"errors"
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

// RecordExpiry writes down that an overdue request has expired, before anyone is told. Going by the clock alone, a reader could
// report it expired while an answer that was just in time is on its way. Those in this process go first, and may end it otherwise.
func RecordExpiry(ctx context.Context, c *core.Core, overdue *store.Request) error {
	return writeExpiry(ctx, c, overdue, func(tx *store.Tx) error {
		row, err := tx.Request(overdue.Seq)
		if err != nil || !row.Overdue(c.Now()) {
			return store.IgnoreMissing(err)
		}
		return expire(c, tx, row)
	})
}

// RecordExpiries is RecordExpiry for all that are overdue.
func RecordExpiries(ctx context.Context, c *core.Core) error {
	const few = 200
	for {
		var due []store.Request
		err := c.Read(ctx, func(tx *store.Tx) (err error) {
			due, err = tx.OverdueRequests(c.Now(), 1)
			return err
		})
		if err != nil || len(due) == 0 {
			return err
		}
		// Of the others, one with an answer under way stays open, until it is the first in a later round.
		err = writeExpiry(ctx, c, &due[0], func(tx *store.Tx) error {
			due, err := tx.OverdueRequests(c.Now(), few)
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

func writeExpiry(ctx context.Context, c *core.Core, overdue *store.Request, write func(*store.Tx) error) error {
	if err := c.AwaitArrivals(ctx, overdue.Seq, overdue.ExpiresAt); err != nil {
		return err
	}
	err := letServerGoFirst(ctx, c, overdue.Seq)
	if err == nil {
		err = c.Write(ctx, write)
	}
	if store.OthersMayWrite(err) || errors.Is(err, store.ErrUncertain) {
		return errEndUnknown
	}
	return err
}

// letServerGoFirst gives another process that serves the links a moment to end a request, since only that one knows of the
// answers that are on their way. The moment begins when nothing holds up its writes, and so goes by the real clock.
func letServerGoFirst(ctx context.Context, c *core.Core, seq int64) error {
	const moment = 2 * time.Second
	if c.AnotherServes == nil {
		return nil
	}
	serves, err := c.AnotherServes(ctx)
	if err != nil || !serves {
		return err
	}
	changed, stop := c.DB.Watch(store.RequestTopic(seq))
	defer stop()
	open := true
	look := func(tx *store.Tx) error {
		row, err := tx.Request(seq)
		open = err == nil && row.Ended == ""
		return store.IgnoreMissing(err)
	}
	err = c.Write(ctx, look) // which waits for the lock
	for over := time.After(moment); err == nil && open; {
		select {
		case <-changed:
			err = c.Read(ctx, look)
		case <-over:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return err
}

func expire(c *core.Core, tx *store.Tx, row store.Request) error {
	r, err := Load(c, tx, row)
	if err != nil {
		return err
	}
	return r.Settle(identity.System)
}
