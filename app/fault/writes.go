package fault

import (
	"context"
	"sync/atomic"
)

type writtenKey struct{}

// BeginCall returns the context for one call of a door's. That may take several transactions, and
// the failure of a later one must not say that nothing has changed.
func BeginCall(ctx context.Context) context.Context {
	return context.WithValue(ctx, writtenKey{}, new(atomic.Bool))
}

// NoteWrite says that a call has stored something.
func NoteWrite(ctx context.Context) {
	if written, ok := ctx.Value(writtenKey{}).(*atomic.Bool); ok {
		written.Store(true)
	}
}

// HasWritten reports whether a call has stored anything.
func HasWritten(ctx context.Context) bool {
	written, ok := ctx.Value(writtenKey{}).(*atomic.Bool)
	return ok && written.Load()
}
