package retention

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sayso/app/core"
	"sayso/app/identity"
	"sayso/store"
)

// PurgeOptions say what a purge is to do besides.
type PurgeOptions struct {
	// TrustClock ends the Hold after a jump of the clock.
	TrustClock bool
	// Shrink gives the file's free pages back to the disk. All writes wait for that, so nothing may be serving.
	Shrink bool
}

// Purge deletes what is due, and returns once the store has scrubbed its keys. It returns the hold that is still on.
func (s *Service) Purge(ctx context.Context, p identity.Principal, opts PurgeOptions) (Hold, error) {
	if err := p.Permit(identity.Purge); err != nil {
		return Hold{}, err
	}
	if opts.TrustClock {
		if err := s.trustClock(ctx); err != nil {
			return Hold{}, err
		}
	}
	if _, err := s.Sweep(ctx); err != nil {
		return Hold{}, err
	}
	if err := s.scrubKeys(ctx); err != nil {
		return Hold{}, err
	}
	if opts.Shrink {
		if err := s.core.DB.Shrink(ctx); err != nil {
			return Hold{}, fmt.Errorf("the purge is done, but shrinking failed. It needs room for two copies of the data: %w", err)
		}
	}
	_, hold, err := s.watchClock(ctx)
	if err != nil {
		return Hold{}, err
	}
	return hold, identity.Note(ctx, s.core, p, identity.Purge, "")
}

// scrubKeys gives other processes' reads some seconds to end, by the real clock.
func (s *Service) scrubKeys(ctx context.Context) error {
	const patience, retry = 5 * time.Second, 200 * time.Millisecond
	for range patience / retry {
		if err := s.core.DB.ScrubKeys(ctx); !errors.Is(err, store.ErrLogInUse) {
			return core.Translate(ctx, err)
		}
		time.Sleep(retry)
	}
	return errors.New("all that was due is deleted, but copies of its keys stay while a long read goes on, such as a backup's or Litestream's")
}
