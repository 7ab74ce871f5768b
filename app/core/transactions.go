package core

import (
	"context"
	"errors"
	"time"

	"sayso/app/fault"
	"sayso/store"
)

// Read is the store's, with its failures worded for a caller.
func (c *Core) Read(ctx context.Context, fn func(*store.Tx) error) error {
	return Translate(ctx, c.DB.Read(ctx, fn))
}

// Write is the store's, with its failures worded for a caller.
func (c *Core) Write(ctx context.Context, fn func(*store.Tx) error) error {
	return afterWrite(ctx, c.DB.Write(ctx, fn))
}

// WriteBatch is the store's, with its failures worded for a caller.
func (c *Core) WriteBatch(ctx context.Context, fn func(*store.Tx) error) error {
	return afterWrite(ctx, c.DB.WriteBatch(ctx, fn))
}

func afterWrite(ctx context.Context, err error) error {
	if err == nil || errors.Is(err, store.ErrUncertain) {
		fault.NoteWrite(ctx)
	}
	return Translate(ctx, err)
}

const howToRepeat = "Wait a moment, then read or list what it would have changed before you repeat it. A repeat with the same idempotency key counts only once."

// Translate makes a fault of a storage failure that may pass. It says that nothing has changed only if that holds for the whole call.
func Translate(ctx context.Context, err error) error {
	if !errors.Is(err, store.ErrUnavailable) {
		return err
	}
	e := &fault.Error{Code: fault.Unavailable, RetryAfter: 5 * time.Second, Cause: err, Uncertain: errors.Is(err, store.ErrUncertain)}
	switch {
	case e.Uncertain:
		e.Detail = "Sayso lost its database while saving this, so it may have taken effect. " + howToRepeat
	case fault.HasWritten(ctx):
		e.Detail = "Sayso cannot use its storage just now, and had begun on this, so it may have taken effect. " + howToRepeat
	default:
		e.Detail = "Sayso cannot use its storage just now, and has changed nothing. Try again shortly."
	}
	return e
}

// AwaitRetry pauses before a write is tried again, and reports whether there is still a point in that.
// It is the database that has to come back, so this goes by the real clock.
func (c *Core) AwaitRetry(ctx context.Context) bool {
	select {
	case <-time.After(200 * time.Millisecond):
		return true
	case <-c.waits.draining:
		return false
	case <-ctx.Done():
		return false
	}
}
