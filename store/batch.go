package store

import (
	"context"
	"time"
)

// WriteBatch is Write for one of many in a row. Afterwards it leaves the database free for a while:
// another process only looks at the lock now and then, and would always find it taken.
func (db *DB) WriteBatch(ctx context.Context, fn func(*Tx) error) error {
	var began time.Time
	err := db.writeInTurn(ctx, func(tx *Tx) error {
		began = time.Now()
		return fn(tx)
	})
	if err != nil {
		return err
	}
	took := time.Since(began)
	pause := min(max(took/4, 3*lockPoll), 50*time.Millisecond)
	if db.engine.isBacklogged(ctx) {
		pause = min(took*50, time.Second)
	}
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
	return nil
}

// writeInTurn keeps batches out of each other's commits, so that a write waits for one of them, however many are under way.
func (db *DB) writeInTurn(ctx context.Context, fn func(*Tx) error) error {
	select {
	case db.batchTurn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-db.batchTurn }()
	return db.Write(ctx, fn)
}

// rowBytes is the size that counts as one more row in a batch.
const rowBytes = 4096

// weighedRow is what finds a row, and the bytes that deleting it overwrites.
type weighedRow struct{ seq, bytes int64 }

func (r *weighedRow) fields() []any { return []any{&r.seq, &r.bytes} }

// deleteWeighed deletes the rows that list gives for an owner, until they weigh limit or more, and returns their weight.
// A row weighs one, and one more for every rowBytes, since it may have megabytes. deleteOne gets the owner's seq, and the row's.
func (tx *Tx) deleteWeighed(list, deleteOne string, ownerSeq int64, limit int) (weight int64, err error) {
	rows, err := all[weighedRow](tx, list, ownerSeq, limit)
	if err != nil {
		return 0, err
	}
	for _, row := range rows {
		if weight >= int64(limit) {
			break
		}
		if err := tx.exec(deleteOne, ownerSeq, row.seq); err != nil {
			return 0, err
		}
		weight += 1 + row.bytes/rowBytes
	}
	return weight, nil
}
