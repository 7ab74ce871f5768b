package fault

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/time/rate"
)

// SparingOutages returns a log in which Log writes of an Unavailable at most once a second, after the first few.
// While the database is away every call fails alike, and a line for each would bury all else.
func SparingOutages(log *slog.Logger) *slog.Logger {
	return slog.New(outageLog{log.Handler(), rate.NewLimiter(rate.Every(time.Second), 10)})
}

type outageLog struct {
	slog.Handler
	lines *rate.Limiter
}

func (l outageLog) Handle(ctx context.Context, line slog.Record) error {
	if isOfOutage(line) && !l.lines.Allow() {
		return nil
	}
	return l.Handler.Handle(ctx, line)
}

func isOfOutage(line slog.Record) bool {
	for attr := range line.Attrs {
		if attr.Key == "code" {
			return attr.Value.Any() == Unavailable
		}
	}
	return false
}
