package retention

import (
	"context"

	"sayso/app/core"
	"sayso/store"
)

// requestRows is what deleting a request counts for, beside its people and responses.
const requestRows = 10

// deleteDue deletes a batch of rows, of as many requests as that takes.
func (s *Service) deleteDue(tx *store.Tx) error {
	for left := batch; left > 0; {
		r, err := tx.NextToDelete()
		if err != nil || !r.Gone(s.core.Now()) {
			return store.IgnoreMissing(err)
		}
		if r.Overdue(s.core.Now()) { // its expiry goes on record first, which the sweep does next
			return nil
		}
		left, err = deleteSome(tx, r.Seq, left)
		if err != nil {
			return err
		}
		left -= requestRows
		if !r.Open {
			left -= r.Asked
		}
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
			left, err := deleteSome(tx, seq, batch)
			done = left > 0
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// deleteSome deletes one of a request's files, or a few drafts' versions, or else up to limit of its rows. Once the request has gone, some of the limit is left.
func deleteSome(tx *store.Tx, seq int64, limit int) (left int, err error) {
	if n, err := tx.DeleteFileOf(seq); err != nil || n > 0 {
		return 0, err
	}
	if n, err := tx.DeleteDraftVersions(seq, draftBatch); err != nil || n > 0 {
		return 0, err
	}
	for _, deleteRows := range []func(int64, int) (int64, error){tx.DeleteResponses, tx.DeleteEvents, tx.DeleteJobs, tx.DeleteRetiredLinks, tx.DeleteDrafts} {
		n, err := deleteRows(seq, limit)
		limit -= int(n)
		if err != nil || limit == 0 {
			return 0, err
		}
	}
	return limit, tx.DeleteRequest(seq)
}
