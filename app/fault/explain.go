package fault

import (
	"context"
	"errors"
	"log/slog"
)

// Explain returns what a caller is told of err, and logs what they are not.
func Explain(ctx context.Context, log *slog.Logger, err error) *Error {
	Log(ctx, log, err)
	return From(err)
}

// Log writes down an error's cause, if it has one that no caller gets to see.
func Log(ctx context.Context, log *slog.Logger, err error) {
	if e := From(err); e.Cause != nil && !errors.Is(e.Cause, context.Canceled) {
		log.ErrorContext(ctx, "operation failed", "code", e.Code, "error", e.Cause)
	}
}
