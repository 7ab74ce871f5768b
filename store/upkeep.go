package store

import "context"

// EmptyLog removes the copies of destroyed keys that can go without holding up writes, and is meant to be called often.
// It does not wait for a long read, and returns ErrLogInUse. PostgreSQL has no such copies: its WAL is its operator's.
func (db *DB) EmptyLog(ctx context.Context) error { return classify(db.engine.emptyLog(ctx)) }

// ScrubKeys removes all the copies of destroyed keys that Sayso can reach. Reads and writes may have to wait for it.
// Like EmptyLog, it returns ErrLogInUse while a long read needs them.
func (db *DB) ScrubKeys(ctx context.Context) error { return classify(db.engine.scrubKeys(ctx)) }

// Shrink rewrites the database without its free pages. It needs room for two copies of what is in use, and all writes wait for it.
func (db *DB) Shrink(ctx context.Context) error { return classify(db.engine.shrink(ctx)) }

// Bytes returns the database's size.
func (tx *Tx) Bytes() (int64, error) { return tx.conn.bytes() }
