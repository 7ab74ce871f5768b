package store

import "context"

// Pause waits for the reads and writes under way, and begins none until during has returned.
// So this process holds no lock and no view of the data meanwhile, and can be stopped without holding up another.
func (db *DB) Pause(ctx context.Context, during func()) error {
	return db.readers.holdAll(ctx, func() error {
		return db.writer.alone(ctx, func() error {
			during()
			return nil
		})
	})
}
