package retention

import (
	"context"
	"time"

	"sayso/app/core"
	"sayso/app/outbox"
	"sayso/store"
)

// requestRows is what deleting a request counts for, beside its people and responses.
const requestRows = 10

// deleteDue deletes a batch of rows, of as many requests as that takes, that were due by a time.
func deleteDue(tx *store.Tx, by time.Time) error {
	for left := batch; left > 0; {
		r, err := tx.NextToDelete()
		if err != nil || !r.Gone(by) {
			return store.IgnoreMissing(err)
		}
		left, err = deleteSome(tx, r.Seq, by, left)
		if err != nil {
			return err
		}
		left -= requestRows
	}
	return nil
}

// DeleteGone deletes the rows of a request, a batch at a time, if it already counts as deleted.
func DeleteGone(ctx context.Context, c *core.Core, seq int64) error {
	for done := false; !done; {
		err := c.WriteBatch(ctx, func(tx *store.Tx) error {
			r, err := tx.Request(seq)
			if err != nil || !r.Gone(c.Now()) {
				done = true
				return store.IgnoreMissing(err)
			}
			left, err := deleteSome(tx, seq, c.Now(), batch)
			done = left > 0
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// deleteSome deletes up to limit of a request's rows, what people wrote first. Once the request has gone, some of the limit is left.
func deleteSome(tx *store.Tx, seq int64, now time.Time, limit int) (left int, err error) {
	detachEndings := func(seq int64, limit int) (int64, error) { return outbox.DetachEndings(tx, seq, now, limit) }
	for _, deleteRows := range []func(int64, int) (int64, error){
		tx.DeleteFiles, tx.DeleteDraftVersions, tx.DeleteConfirmations, tx.DeleteResponses,
		tx.DeleteEvents, detachEndings, tx.DeleteJobs, tx.DeleteRetiredLinks, tx.DeleteDrafts, tx.DeleteRecipients,
	} {
		weight, err := deleteRows(seq, limit)
		limit -= int(weight)
		if err != nil || limit <= 0 {
			return 0, err
		}
	}
	return limit, tx.DeleteRequest(seq)
}
