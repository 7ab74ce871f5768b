package lifecycle

import (
	"context"

	"sayso/app/core"
	"sayso/app/identity"
	"sayso/store"
)

// RecordExpiry writes down that a request has expired, before anyone is told. Going by the
// clock alone, a reader could report it expired while an answer that was just in time is being committed.
func RecordExpiry(ctx context.Context, c *core.Core, seq int64) error {
	return c.Write(ctx, func(tx *store.Tx) error {
		row, err := tx.Request(seq)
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
		err = c.Write(ctx, func(tx *store.Tx) error {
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

func expire(c *core.Core, tx *store.Tx, row store.Request) error {
	r, err := Load(c, tx, row)
	if err != nil {
		return err
	}
	return r.Settle(identity.System)
}
